"""Words that the encoder doubts, in ways that no dictionary or rule can see."""

from collections.abc import Iterator

from mlcore.findings import LanguageMark, Slip
from mlcore.language.grammar import CONFUSED
from mlcore.language.page import Page, Word
from mlcore.text.dictionary import EVERYDAY, Dictionary
from mlcore.text.encoded import ERRORS, Vectors

THRESHOLD = 0.85  # chosen on the `select` lines of benchmarks/language.py
_CLEAR_KIND = 0.5  # the share of the doubt that one kind needs for its own message
_UNCLEAR = Slip.GRAMMAR, "Something here doesn’t sound right. Read this part again."
_MESSAGES = {
    "punctuation": (Slip.PUNCTUATION, "Check the punctuation next to this word."),
    "missing_punctuation": (Slip.PUNCTUATION, "A comma or full stop may be missing before this."),
    "verb_form": (Slip.GRAMMAR, "Check the form of this verb."),
    "noun_number": (Slip.GRAMMAR, "Check whether this should be singular or plural."),
    "determiner": (Slip.GRAMMAR, "Check which small word, such as “a” or “the”, belongs here."),
    "preposition": (Slip.GRAMMAR, "Check which small word, such as “in” or “on”, belongs here."),
    "confused_word": (Slip.GRAMMAR, CONFUSED),
    "missing_word": (Slip.GRAMMAR, "A word may be missing before this one."),
    "extra_word": (Slip.GRAMMAR, "This word may not be needed."),
}


def doubt_marks(
    page: Page, errors: Vectors, dictionary: Dictionary, threshold: float = THRESHOLD
) -> Iterator[LanguageMark]:
    """The encoder says where and of what kind, so these have no correction."""
    for word, chances in zip(page.words, errors, strict=True):
        doubt, likeliest = 1 - chances[0], 1 + int(chances[1:].argmax())
        # The dictionary knows both British and American spelling, and the rules know a title.
        if doubt < threshold or ERRORS[likeliest] in ("spelling", "capitals"):
            continue
        if _is_the_writers(word, dictionary):
            clear = chances[likeliest] >= _CLEAR_KIND * doubt
            yield word.mark(*_MESSAGES.get(ERRORS[likeliest] if clear else "", _UNCLEAR))


def _is_the_writers(word: Word, dictionary: Dictionary) -> bool:
    """Whether it is plain English, and no name, number or quotation."""
    if word.borrowed or not dictionary.has(word.lower.removesuffix("'s")):
        return False
    everyday = dictionary.has(word.lower, EVERYDAY)
    return word.text.islower() or (everyday and (word.first or not dictionary.name_for(word.text)))
