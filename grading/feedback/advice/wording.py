"""Words advice for a class's age or level. The sentences themselves are in wording.toml."""

import re
import tomllib
from enum import StrEnum
from functools import cache
from pathlib import Path

QUOTED_CHARACTERS = 70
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


def say(voice: Voice, phrase: str, **blanks: str) -> str:
    """Return a phrase with its blanks filled. The standard wording stands in for a missing one."""
    wordings = phrases()[phrase]
    return wordings.get(voice, wordings[Voice.STANDARD]).format(**blanks)


def quoted(words: str, most: int = QUOTED_CHARACTERS) -> str:
    """Return enough of the words to find them by. The sentence around them brings the full stop."""
    words = _OPENING_MARK.sub("‘", _MARKS.sub("’", " ".join(words.split()))).strip(".,;: ")
    # Marks around the whole add nothing, and one whose partner is in another sentence confuses.
    if words.startswith("‘") and not re.search(r"’(?!\w|$)", words):
        words = words[1:]
    if "‘" not in words:
        words = words.rstrip("’").strip(".,;: ")
    return f"“{shortened(words, most)}”"


def shortened(words: str, most: int) -> str:
    """Cut long words off at the end of one."""
    return words[:most].rsplit(" ", 1)[0].rstrip(",;:.") + "…" if len(words) > most else words


def letters(text: str) -> str:
    return re.sub(r"\W", "", text)


def joined(*sentences: str) -> str:
    """Join sentences. A quotation that ends in a question or exclamation needs no full stop."""
    return " ".join(filter(None, sentences)).replace("?”.", "?”").replace("!”.", "!”")
