"""The words that changed from one draft to the next."""

import re
from dataclasses import dataclass
from typing import Literal

from rapidfuzz.distance import Indel

_WORD = re.compile(r"\S+ ?|\s")  # with its space and punctuation, which alone would match anywhere


@dataclass(frozen=True)
class Change:
    kind: Literal["kept", "removed", "added"]
    text: str


def word_changes(before: str, after: str) -> list[Change]:
    """The words kept, removed and added, in the order of the texts."""
    old, new = _WORD.findall(before), _WORD.findall(after)
    blocks = Indel.opcodes([p.rstrip(" ") for p in old], [p.rstrip(" ") for p in new])
    changes, i, j = [], 0, 0
    for same in blocks.as_matching_blocks():
        # A lone "the" that two different sentences share is chance, and would shred them both.
        if same.size == 1 and same.a > i and same.b > j and old[same.a] != "\n":
            continue
        changes += [
            Change("removed", "".join(old[i : same.a])),
            Change("added", "".join(new[j : same.b])),
            Change("kept", "".join(new[same.b : same.b + same.size])),
        ]
        i, j = same.a + same.size, same.b + same.size
    return [change for change in changes if change.text]
