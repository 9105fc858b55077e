"""What a misspelt word may have meant."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from mlcore.text.dictionary import EVERYDAY, FAMILIAR, USUAL, english

_EDIT_COST = 9  # against 0.7 for each doubling of a word's frequency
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


def correction(word: str, topical: frozenset[str] = frozenset()) -> str | None:
    """The word that was meant, if one stands out. The task's own words are likelier."""
    ranked = sorted(
        ((score + 4 * (one.lower() in topical), one) for score, one in candidates(word)),
        reverse=True,
    )
    if not ranked:
        return None
    (best, meant), others = ranked[0], ranked[1:2]
    edits = OSA.distance(word, meant.lower())
    # "Numberous" sounds like "numbers", but is one edit from "numerous".
    alike = edits == 1 or (_sound(word) == _sound(meant.lower()) and not english().is_near(word))
    alike &= len(word) > 3 or (len(word) == 3 and sorted(word) == sorted(meant))
    alike &= english().has(meant, EVERYDAY) or english().frequency(meant) > 9
    return meant if alike and all(best - score >= _SURE_LEAD for score, _ in others) else None


@lru_cache(20_000)
def candidates(word: str) -> tuple[tuple[float, str], ...]:
    """Words within two edits, or that sound alike, each with how well it fits."""
    dictionary, (by_length, by_sound) = english(), _likely_words()
    near = {
        found
        for length in range(len(word) - 2, len(word) + 3)
        for found, _, _ in process.extract(
            word, by_length.get(length, ()), scorer=OSA.distance, score_cutoff=2, limit=40
        )
    }
    sound = _sound(word)
    near |= {one for one in by_sound.get(sound, ()) if OSA.distance(word, one) <= 4}
    spelt = (
        one if dictionary.has(one) else dictionary.name_for(one) or one for one in near - {word}
    )
    return tuple((_fit(word, one, sound), one) for one in sorted(spelt))


@cache
def _likely_words() -> tuple[dict[int, list[str]], dict[str, list[str]]]:
    """The words that a pupil may mean, by their length and by their sound."""
    by_length, by_sound = defaultdict(list), defaultdict(list)
    for word, size in english().sizes.items():
        if size <= FAMILIAR or (size < USUAL and english().frequency(word) > 8):
            by_length[len(word)].append(word.lower())
        if size <= EVERYDAY and word.islower():
            by_sound[_sound(word)].append(word)
    return by_length, by_sound


def _fit(word: str, meant: str, sound: str) -> float:
    """Spelling slips mostly keep a word's sound and its first letter."""
    edits = OSA.distance(word, meant.lower())
    alike = _sound(meant.lower()) == sound or sorted(word) == sorted(meant)
    cost = _EDIT_COST * (edits / 2 - 0.3 if alike else edits)
    return 0.7 * english().frequency(meant) - cost + 3 * (word[0] == meant[0].lower())


def _sound(word: str) -> str:
    for letters, sound in _SOUNDS:
        word = letters.sub(sound, word)
    return word
