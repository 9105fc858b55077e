"""The words of English, British and American alike."""

import gzip
from collections import defaultdict
from functools import cache
from hashlib import sha256

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract_iter

from mlcore.hub import SHIPPED_WEIGHTS
from mlcore.text.terms import plain

# Sizes are SCOWL's: 10 is the commonest words, and 70 a large dictionary.
FOREIGN, EVERYDAY, FAMILIAR, USUAL, RAREST = 0, 20, 35, 60, 70
# Newer than the dictionary, or accepted without their capitals.
_ALSO_RIGHT = """
    ourself themself cyber ok okay tv internet wifi online offline app apps covid vlog vlogs vlogger
    vloggers youtuber youtubers esports emoji emojis selfie selfies livestream livestreams gonna
    wanna etc vs km kg cm i'm mph pm am pg pp mr mrs ms dr eg ie olds ebook ebooks iphone iphones
    ipad ipads rearview benefitted benefitting forecasted ethnicities downloader downloaders gangly
"""
ALSO_RIGHT = frozenset(_ALSO_RIGHT.split())
# The list has no forms in "'s". Without the apostrophe, most look like a plural and these do not.
_WITH_S = """
    that what there here let she who where how everyone someone anyone everybody somebody nobody
    today children men women else
"""


class Dictionary:
    def __init__(self, content: bytes) -> None:
        self.name = f"words-{sha256(content).hexdigest()[:8]}"
        self.foreign: set[str] = set()  # common in other languages, and perhaps English too
        self.sizes: dict[str, int] = {}
        self._names: dict[str, str] = {}
        self._frequency: dict[str, int] = {}
        self._by_ends: dict[int, dict[tuple[int, str], list[str]]] = {}
        for line in gzip.decompress(content).decode().splitlines():
            word, size, frequency = line.split("\t")
            if int(size) == FOREIGN:
                self.foreign.add(word)
                continue
            self.sizes[word], self._frequency[word] = int(size), int(frequency)
            if not word.islower():
                self._names[word.lower()] = word

    def has(self, word: str, size: int = RAREST) -> bool:
        """Whether it is a word as written, with its capitals, and no rarer than `size`."""
        return self.sizes.get(word, RAREST + 1) <= size

    def name_for(self, word: str) -> str | None:
        """The name or abbreviation that is spelt like this, but with capitals."""
        return self._names.get(word.lower())

    def frequency(self, word: str) -> int:
        """The base-2 logarithm of its count in film subtitles."""
        return self._frequency.get(word, 0)

    def is_near(self, word: str, size: int = FAMILIAR) -> bool:
        """Whether one edit makes it a word. `size` is FAMILIAR or less."""
        width = min(2, (len(word) - 1) // 2)  # one edit leaves this much of an end as it was
        index, lengths = self._index(width), range(len(word) - 1, len(word) + 2)
        alike = (index.get((length, end), []) for length in lengths for end in _ends(word, width))
        return any(
            edits and self.has(found, size)
            for words in alike
            for found, edits, _ in extract_iter(word, words, scorer=OSA.distance, score_cutoff=1)
        )

    def _index(self, width: int) -> dict[tuple[int, str], list[str]]:
        """The familiar words by their length and either end."""
        if width not in self._by_ends:
            index = defaultdict(list)
            for word, size in self.sizes.items():
                if size <= FAMILIAR and word.islower() and (width == 2 or len(word) < 6):
                    for end in _ends(word, width):
                        index[len(word), end].append(word)
            self._by_ends[width] = index
        return self._by_ends[width]


@cache
def english() -> Dictionary:
    return Dictionary((SHIPPED_WEIGHTS / "words.tsv.gz").read_bytes())


@cache
def english_words() -> frozenset[str]:
    """Return all but the rarest, in lower case and without apostrophes, as `Doc.plain` has them."""
    words = [word for word, size in english().sizes.items() if size <= USUAL]
    owners = [*filter(str.istitle, words), *_WITH_S.split()]
    return frozenset(map(plain, [*words, *ALSO_RIGHT, *(f"{word}'s" for word in owners)]))


def _ends(word: str, width: int) -> tuple[str, str]:
    return f"{word[:width]}-", f"-{word[len(word) - width :]}"
