"""Words that the encoder doubts, in ways that no dictionary or rule can see."""

from collections.abc import Iterator

import numpy as np

from mlcore.findings import LanguageMark, Slip
from mlcore.language.inflections import can_be
from mlcore.language.page import Page, Word
from mlcore.language.rules.nouns import NUMBER
from mlcore.language.rules.rule import CONFUSED
from mlcore.text.dictionary import EVERYDAY, Dictionary
from mlcore.text.encoded import ERRORS, Vectors

# The doubt that each kind needs, chosen on JFLEG and the `select` lines of benchmarks/language.py.
# Spelling, capitals and stray punctuation are left to the dictionary and the rules.
_THRESHOLDS = {
    **dict.fromkeys(["noun_number", "determiner", "confused_word"], 0.5),
    **dict.fromkeys(["missing_word", "extra_word", "other"], 0.5),
    **dict.fromkeys(["verb_form", "preposition"], 0.6),
    "missing_punctuation": 0.7,
}
_CLEAR_KIND = 0.5  # the share of the doubt that one kind needs for its own message
_ARTICLES = frozenset(["a", "an", "the"])
_UNCLEAR = "Something here doesn’t sound right. Read this part again."
_MESSAGES = {
    "missing_punctuation": "A comma or full stop may be missing before this.",
    "verb_form": "Check the form of this verb.",
    "noun_number": NUMBER,
    "determiner": "A small word, such as “a” or “the”, may be missing before this one.",
    "preposition": "Check which small word, such as “in” or “on”, belongs here.",
    "confused_word": CONFUSED,
    "missing_word": "A word may be missing before this one.",
    "extra_word": "This word may not be needed.",
}
_PARTS_OF_SPEECH = {"verb_form": ("VERB", "AUX"), "noun_number": ("NOUN",)}


def doubt_marks(page: Page, errors: Vectors, dictionary: Dictionary) -> Iterator[LanguageMark]:
    """The encoder says where and of what kind, so these have no correction."""
    doubts, kinds = 1 - errors[:, 0], 1 + errors[:, 1:].argmax(1)
    # One slip casts doubt on its neighbours too, so only the most doubted of them is marked.
    around = np.pad(doubts, 1)
    for place in np.flatnonzero((doubts > around[:-2]) & (doubts >= around[2:])):
        word, kind = page.words[place], ERRORS[kinds[place]]
        if doubts[place] < _THRESHOLDS.get(kind, np.inf) or not _is_the_writers(word, dictionary):
            continue
        clear = errors[place, kinds[place]] >= _CLEAR_KIND * doubts[place]
        if kind != "missing_punctuation":
            yield word.mark(Slip.GRAMMAR, _message(word, kind) if clear else _UNCLEAR)
        elif word.gap == " ":
            yield word.mark(Slip.PUNCTUATION, _MESSAGES[kind])


def _message(word: Word, kind: str) -> str:
    if kind == "determiner" and word.lower in _ARTICLES:
        return "Check whether this is the right small word, and whether you need one."
    if kind in _PARTS_OF_SPEECH and not can_be(word.lower, *_PARTS_OF_SPEECH[kind]):
        return _UNCLEAR
    return _MESSAGES.get(kind, _UNCLEAR)


def _is_the_writers(word: Word, dictionary: Dictionary) -> bool:
    """Whether it is plain English, and no name, number, quotation or end of a compound."""
    if word.borrowed or word.gap == "-" or not dictionary.has(word.lower.removesuffix("'s")):
        return False
    everyday = dictionary.has(word.lower, EVERYDAY)
    return word.text.islower() or (everyday and word.first)
