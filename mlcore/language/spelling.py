"""Words that the dictionary lacks: misspelt, run together, or short of a capital or apostrophe."""

import re
import unicodedata
from collections.abc import Iterator

from mlcore.findings import LanguageMark, Slip
from mlcore.language.corrections import candidates, correction
from mlcore.language.page import Page, Word
from mlcore.text.dictionary import ALSO_RIGHT, EVERYDAY, FAMILIAR, USUAL, Dictionary
from mlcore.text.terms import FUNCTION_WORDS

SPELLING = "Check the spelling of this word."
NEEDS_CAPITAL = "This is a name, so it needs a capital letter."
_MOST_CORRECTED = 150  # in one essay, since each takes milliseconds
_ENDING = re.compile(r"'(?:s|d|ll|ve|re)$")
_WITH_APOSTROPHES = """
    aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't shouldn't wasn't weren't
    won't wouldn't I'm I've you're you've you'll they're they've they'll we've he's she's that's
    there's what's who's it'll you'd would've could've should've today's
    everyone's someone's
"""
_CONTRACTIONS = {word.lower().replace("'", ""): word for word in _WITH_APOSTROPHES.split()}
_TEXTING = {
    **dict.fromkeys(["becoz", "becuz", "bcoz", "coz", "cuz"], "because"),
    **{"u": "you", "ur": None, "ppl": "people", "pls": "please", "plz": "please", "thx": "thanks"},
}
_AFFIXED = re.compile(
    r"(?:non|anti|multi|over|under|pre|post|semi|super|ultra|micro|mega|cyber|eco|re|co)(\w{4,})"
    r"|(\w{3,}?)(?:less|like|free|wise|ish|able)"
)
# Before a hyphen, or inside a name.
_PREFIXES = frozenset(
    [
        "non",
        "anti",
        "multi",
        "pre",
        "semi",
        "eco",
        "co",
        "de",
        "un",
        "socio",
        "electro",
        "da",
        "del",
        "von",
        "al",
        "bin",
    ]
)


def spelling_marks(page: Page, dictionary: Dictionary) -> Iterator[LanguageMark]:
    word_at = {word.start: word for word in page.words}
    for number, mark in enumerate(_uncorrected(page, dictionary)):
        word = word_at[mark.start]
        if mark.message == SPELLING and "'" not in word.text and number < _MOST_CORRECTED:
            meant = correction(word.lower, page.task.lower)
            yield word.mark(Slip.SPELLING, SPELLING, meant)
        else:
            yield mark


def _uncorrected(page: Page, dictionary: Dictionary) -> Iterator[LanguageMark]:
    names = {word.lower for word in page.words if word.text.istitle() and not word.first}
    shouted = sum(word.text.isupper() for word in page.words) * 2 > len(page.words)
    for word in page.words:
        stem = _ENDING.sub("", word.lower)
        if word.borrowed or word.text in page.task.written or not stem.replace("'", "").isalpha():
            continue
        bare = word.lower.replace("'", "")
        if word.lower in _CONTRACTIONS and (shouted or not word.text.isupper()):
            message = "This word needs an apostrophe."
            yield word.mark(Slip.PUNCTUATION, message, _CONTRACTIONS[word.lower])
        elif _CONTRACTIONS.get(bare, word.lower).lower() != word.lower != bare:
            yield word.mark(Slip.PUNCTUATION, "Check the apostrophe’s place.", _CONTRACTIONS[bare])
        elif word.text in _TEXTING:
            yield word.mark(Slip.SPELLING, "Write this word in full.", _TEXTING[word.text])
        elif is_known(stem, dictionary) or word.text[: len(stem)] in page.task.written:
            continue
        elif word.text.islower():
            yield from _unknown(word, stem, page, dictionary)
        elif dictionary.name_for(stem) or stem in page.task.lower:
            continue
        # Any other capital may be a name's, unless the sentence explains it and a word is close.
        elif (
            (shouted or _opens_prose(word, names))
            and stem[5:]
            and dictionary.is_near(stem, EVERYDAY)
        ):
            yield word.mark(Slip.SPELLING, SPELLING)


def is_known(word: str, dictionary: Dictionary) -> bool:
    """For a word in lower case. A rare one counts only if it is no near miss of an everyday one."""
    if len(word) == 1 or word in ALSO_RIGHT or word in _PREFIXES or dictionary.has(word, USUAL):
        return True
    if not word.isascii() and dictionary.has(bare := _unaccented(word), FAMILIAR):
        return len(bare) > 4  # "résumé", but not "más"
    affixed = _AFFIXED.fullmatch(word)
    formed = affixed and dictionary.has(affixed[1] or affixed[2], FAMILIAR)
    return bool(dictionary.has(word) or formed) and not dictionary.is_near(word, EVERYDAY)


def _unaccented(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def _opens_prose(word: Word, names: set[str]) -> bool:
    return word.first and word.text.istitle() and word.line_length > 4 and word.lower not in names


def _unknown(word: Word, stem: str, page: Page, dictionary: Dictionary) -> Iterator[LanguageMark]:
    name = stem.title() if stem.title() in page.task.written else dictionary.name_for(stem)
    if name and (stem in page.task.lower or _is_well_known(name, dictionary)):
        yield word.mark(Slip.CAPITALS, NEEDS_CAPITAL, name + word.text[len(stem) :])
    elif parts := _two_words(word.lower, dictionary):
        yield word.mark(Slip.SPELLING, "This should be two words.", parts)
    elif dictionary.is_near(stem) or not (name or len(stem) < 3):
        yield word.mark(Slip.SPELLING, SPELLING)


def _is_well_known(name: str, dictionary: Dictionary) -> bool:
    """Many slips spell some obscure name."""
    if dictionary.has(name, FAMILIAR) or name in ("USA", "UK"):
        return True
    return (
        len(name) > 3
        and dictionary.has(name, USUAL)
        and not dictionary.is_near(name.lower(), EVERYDAY)
    )


def _two_words(word: str, dictionary: Dictionary) -> str | None:
    if word == "alot":
        return "a lot"
    splits = [
        (word[:cut], word[cut:])
        for cut in range(2, min(len(word) - 1, 20))
        if all(
            part in FUNCTION_WORDS or (len(part) > 3 and dictionary.has(part, EVERYDAY))
            for part in (word[:cut], word[cut:])
        )
    ]
    return " ".join(splits[0]) if len(splits) == 1 and not candidates(word) else None
