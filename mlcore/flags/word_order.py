"""Whether words stand in an English order. It sees word classes only, so spelling hardly counts."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mlcore.hub import ModelSettings
from mlcore.runtime.weights import read_weights
from mlcore.text.terms import FUNCTION_WORDS, plain_words

WEIGHTS_FILE = "word-order.safetensors"
_ENDINGS = (
    "ing",
    "ed",
    "ly",
    "ion",
    "ness",
    "ment",
    "ity",
    "ful",
    "ous",
    "al",
    "er",
    "ss",
    "s",
    "y",
)
_CLASSES = {
    name: n for n, name in enumerate([*sorted(FUNCTION_WORDS), *(f"-{e}" for e in _ENDINGS)])
}
_OTHER = len(_CLASSES)
_SMOOTHING = 1.0


@lru_cache(maxsize=100_000)
def _class(word: str) -> int:
    """A function word is a class of its own; other words are classed by their ending."""
    if word in FUNCTION_WORDS:
        return _CLASSES[word]
    return next((_CLASSES[f"-{end}"] for end in _ENDINGS if word.endswith(end)), _OTHER)


def learn(texts: Iterable[str]) -> NDArray[np.float16]:
    """For each pair of classes, the log of how much more often it is seen than by chance."""
    seen = np.zeros((_OTHER + 1, _OTHER + 1))
    for text in texts:
        classes = [_class(word) for word in plain_words(text)]
        np.add.at(seen, (classes[:-1], classes[1:]), 1)
    by_chance = np.outer(seen.sum(1), seen.sum(0)) / seen.sum()
    table: NDArray[np.float64] = np.log((seen + _SMOOTHING) / (by_chance + _SMOOTHING))
    return table.clip(-3, 3).astype(np.float16)


class WordOrder:
    def __init__(self, settings: ModelSettings) -> None:
        arrays, self.name = read_weights(settings.weights_file(WEIGHTS_FILE), ["pairs"])
        self._pairs = arrays["pairs"].astype(np.float32)

    def log_odds(self, words: Sequence[str]) -> float:
        """Above 0, the words are likelier to be in English order than in a random one."""
        classes = [_class(word) for word in words]
        return float(self._pairs[classes[:-1], classes[1:]].sum())
