"""Words advice for a class's age or level. The sentences themselves are in wording.toml."""

import re
import tomllib
from enum import StrEnum
from functools import cache
from pathlib import Path

from mlcore.text.terms import is_content, plain

_WHOLE = 110  # characters, up to which words are quoted in full
OPENING_CHARACTERS = 60  # of longer ones
_FEWEST_WORDS = 5
# What follows "Try" is a sentence frame, even if the essay has the same words.
QUOTATION = re.compile(r"(?P<colon>: )?(?<!Try )“(?P<words>[^”]*)”")
_MARKS = re.compile(r"""^'|'?["“”¨]+(?:'(?=[A-Z]))?|''+""")
_OPENING_MARK = re.compile(r"(?:^|(?<=[ (])|(?<=[,:])(?=’\w))’ ?(?=.*\w)")


class Voice(StrEnum):
    SIMPLE = "simple"
    STANDARD = "standard"
    ADVANCED = "advanced"


@cache
def phrases() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def say(voice: Voice, phrase: str, *, in_role: bool = False, **blanks: str) -> str:
    """Return a phrase with its blanks filled. The standard wording stands in for a missing one."""
    wordings = phrases()[phrase]
    usual = wordings.get(voice, wordings[Voice.STANDARD])
    return (wordings.get("in_role", usual) if in_role else usual).format(**blanks)


def quoted(words: str, most: int = _WHOLE) -> str:
    """Return enough of the words to find them by. The sentence around them brings the full stop."""
    words = _OPENING_MARK.sub("‘", _MARKS.sub("’", " ".join(words.split()))).strip(".,;: ")
    # Marks around the whole add nothing, and one whose partner is in another sentence confuses.
    if words.startswith("‘") and not re.search(r"’(?!\w|$)", words):
        words = words[1:]
    if "‘" not in words:
        words = words.rstrip("’").strip(".,;: ")
    return f"“{shortened(words, OPENING_CHARACTERS) if len(words) > most else words}”"


def shortened(words: str, most: int) -> str:
    """Cut long words off after one that means something, and not after "of the"."""
    if len(words) <= most:
        return words
    kept = words[:most].rsplit(" ", 1)[0].split(" ")
    while len(kept) > _FEWEST_WORDS and not is_content(plain(kept[-1])):
        kept.pop()
    return " ".join(kept).rstrip(",;:.") + "…"


def letters(text: str) -> str:
    return re.sub(r"\W", "", text)


def joined(*sentences: str) -> str:
    """Join sentences. A quotation that ends in a question or exclamation needs no full stop."""
    return " ".join(filter(None, sentences)).replace("?”.", "?”").replace("!”.", "!”")
