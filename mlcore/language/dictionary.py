"""The words of English, British and American alike, and what a misspelt one may have meant."""

import gzip
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256
from string import ascii_lowercase

from rapidfuzz import process
from rapidfuzz.distance import OSA

from mlcore.hub import ModelSettings
from mlcore.runtime.weights import read_content

WORDS_FILE = "words.tsv.gz"
# Sizes are SCOWL's: 10 is the commonest words, and 70 a large dictionary.
FOREIGN, EVERYDAY, FAMILIAR, USUAL, RAREST = 0, 20, 35, 60, 70
_EDIT_COST = 9  # against 0.7 for each doubling of a word's frequency
_LONGEST = 30
_SURE_LEAD = 4
_SOUNDS = [
    (re.compile(letters), sound)
    for letters, sound in (
        (r"^kn|^gn", "n"),
        (r"^wr", "r"),
        (r"^wh", "w"),
        (r"ph", "f"),
        (r"(?<=[aeiou])gh", ""),
        (r"[tsc]i(?=[aou])|sh|t?ch", "S"),
        (r"s?c(?=[eiy])|z", "s"),
        (r"ck|c|q", "k"),
        (r"x", "ks"),
        (r"(?<=[^aeiou])(?:y|ie|ey)$", "Y"),
        (r"^[aeiou]", "A"),
        (r"(?<!^)[aeiouyh]", ""),
        (r"(.)\1+", r"\1"),
    )
]


class Dictionary:
    def __init__(self, settings: ModelSettings) -> None:
        content = read_content(settings.weights_file(WORDS_FILE))
        self.name = f"words-{sha256(content).hexdigest()[:8]}"
        self.foreign: set[str] = set()  # common in other languages, and perhaps English too
        self._sizes: dict[str, int] = {}
        self._names: dict[str, str] = {}
        self._frequency: dict[str, int] = {}
        for line in gzip.decompress(content).decode().splitlines():
            word, size, frequency = line.split("\t")
            if int(size) == FOREIGN:
                self.foreign.add(word)
                continue
            self._sizes[word], self._frequency[word] = int(size), int(frequency)
            if not word.islower():
                self._names[word.lower()] = word
        self._by_length: dict[int, list[str]] = defaultdict(list)
        self._by_sound: dict[str, list[str]] = defaultdict(list)
        for word, rarity in self._sizes.items():
            if rarity <= FAMILIAR or (rarity < USUAL and self._frequency[word] > 8):
                self._by_length[len(word)].append(word.lower())
            if rarity <= EVERYDAY and word.islower():
                self._by_sound[_sound(word)].append(word)
        self.candidates = lru_cache(20_000)(self._candidates)

    def has(self, word: str, size: int = RAREST) -> bool:
        """Whether it is a word as written, with its capitals, and no rarer than `size`."""
        return self._sizes.get(word, RAREST + 1) <= size

    def name_for(self, word: str) -> str | None:
        """The name or abbreviation that is spelt like this, but with capitals."""
        return self._names.get(word.lower())

    def frequency(self, word: str) -> int:
        """The base-2 logarithm of its count in film subtitles."""
        return self._frequency.get(word, 0)

    def is_near(self, word: str, size: int = FAMILIAR) -> bool:
        """Whether one edit makes it a word."""
        return len(word) <= _LONGEST and any(self.has(one, size) for one in _edits(word))

    def correction(self, word: str, topical: frozenset[str] = frozenset()) -> str | None:
        """The word that was meant, if one stands out. The task's own words are likelier."""
        ranked = sorted(
            ((score + 4 * (one.lower() in topical), one) for score, one in self.candidates(word)),
            reverse=True,
        )
        if not ranked:
            return None
        (best, meant), others = ranked[0], ranked[1:2]
        alike = OSA.distance(word, meant.lower()) == 1 or _sound(word) == _sound(meant.lower())
        alike &= len(word) > 3 or (len(word) == 3 and sorted(word) == sorted(meant))
        alike &= self.has(meant, EVERYDAY) or self.frequency(meant) > 9
        return meant if alike and all(best - score >= _SURE_LEAD for score, _ in others) else None

    def _candidates(self, word: str) -> tuple[tuple[float, str], ...]:
        """Words within two edits, or that sound alike, each with how well it fits."""
        near = {
            found
            for length in range(len(word) - 2, len(word) + 3)
            for found, _, _ in process.extract(
                word, self._by_length.get(length, ()), scorer=OSA.distance, score_cutoff=2, limit=40
            )
        }
        sound = _sound(word)
        near |= {one for one in self._by_sound.get(sound, ()) if OSA.distance(word, one) <= 4}
        spelt = (one if one in self._sizes else self._names[one] for one in near - {word})
        return tuple((self._fit(word, one, sound), one) for one in sorted(spelt))

    def _fit(self, word: str, meant: str, sound: str) -> float:
        """Spelling slips mostly keep a word's sound and its first letter."""
        edits = OSA.distance(word, meant.lower())
        alike = _sound(meant.lower()) == sound or sorted(word) == sorted(meant)
        cost = _EDIT_COST * (edits / 2 - 0.3 if alike else edits)
        return 0.7 * self.frequency(meant) - cost + 3 * (word[0] == meant[0].lower())


def _edits(word: str) -> Iterator[str]:
    """Every other string that one letter dropped, swapped, changed or added makes."""
    for cut in range(len(word) + 1):
        left, right = word[:cut], word[cut:]
        changed = [left + right[1:], left + right[1:2] + right[:1] + right[2:]]
        changed += (
            left + letter + rest for letter in ascii_lowercase for rest in (right, right[1:])
        )
        yield from (one for one in changed if one != word)


def _sound(word: str) -> str:
    for letters, sound in _SOUNDS:
        word = letters.sub(sound, word)
    return word
