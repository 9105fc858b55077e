"""Whether something is an English word, and an everyday one."""

from functools import cache
from typing import Any

# In the dictionary's counts, given names and surnames fall below this and everyday words above.
_COMMON_COUNT = 10_000


def is_word(word: str) -> bool:
    return word.lower() in _dictionary()


def is_common(word: str) -> bool:
    return bool(_dictionary()[word.lower()] >= _COMMON_COUNT)


@cache
def _dictionary() -> Any:
    from spellchecker import SpellChecker

    return SpellChecker(language="en")
