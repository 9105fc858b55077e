"""Finds names and titles however they are typed: in any order, case, accents or apostrophes.

The comparison is made here because SQLite folds only ASCII, and PostgreSQL needs an extension.
"""

from collections.abc import Callable
from functools import cache

from documents.identity.names import name_words

_MOST_WORDS = 10


def matcher(query: str) -> Callable[..., bool]:
    """A test of whether each word of the query is part of a word in some texts."""
    wanted = name_words(query)[:_MOST_WORDS]
    fold = cache(lambda word: " ".join(name_words(word)))

    def matches(*texts: str) -> bool:
        folded = " ".join(map(fold, " ".join(texts).split()))
        return bool(wanted) and all(word in folded for word in wanted)

    return matches
