"""Whether something is an English word."""

from functools import cache
from typing import Any


def is_word(word: str) -> bool:
    return word.lower() in _dictionary()


@cache
def _dictionary() -> Any:
    from spellchecker import SpellChecker

    return SpellChecker(language="en")
