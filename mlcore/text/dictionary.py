"""The words of English."""

from functools import cache


@cache
def english_words() -> frozenset[str]:
    """Return them in lower case and without apostrophes, as `Doc.plain` has them."""
    from spellchecker import SpellChecker

    return frozenset(word.replace("'", "") for word in SpellChecker(language="en").word_frequency)
