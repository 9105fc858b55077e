"""What an encoder gives for a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from mlcore.task import Trait
from mlcore.text.doc import Doc

Vectors = NDArray[np.float32]

WIDTH = 384  # of the encoder's states, and of a sentence's meaning
SENTENCE_WIDTH = 192
# The order of each is that of the trained weights' outputs.
ELEMENTS = (
    *("none", "lead", "position", "claim", "support"),
    *("counterclaim", "rebuttal", "conclusion"),
)
ERRORS = (
    *("right", "spelling", "punctuation", "missing_punctuation", "capitals", "verb_form"),
    *("noun_number", "determiner", "preposition", "confused_word", "missing_word", "extra_word"),
    "other",
)
LANGUAGE_QUALITIES = (
    *(Trait.COHESION, Trait.VOCABULARY, Trait.SENTENCE_STRUCTURE),
    *(Trait.GRAMMAR, Trait.CONVENTIONS),
)


@dataclass(frozen=True)
class Encoded:
    """The result of one pass of the encoder over a `Doc`. An essay's is never stored."""

    meaning: Vectors  # (sentences, WIDTH): unit vectors, so a product is a similarity
    states: Vectors  # (sentences, 2 * WIDTH): the mean state of each, and of its first pieces
    sentences: Vectors  # (sentences, SENTENCE_WIDTH): each in its context, for the scorer
    qualities: Vectors  # (sentences, LANGUAGE_QUALITIES): log-odds of a share of the scale
    elements: Vectors  # (sentences, ELEMENTS): probabilities
    errors: Vectors  # (words, ERRORS): probabilities. What is missing is missing before the word.
    faults: Vectors  # (sentences, ERRORS): the square root of each kind's rate

    @classmethod
    def blank(cls, sentences: int, words: int) -> "Encoded":
        widths = WIDTH, 2 * WIDTH, SENTENCE_WIDTH, len(LANGUAGE_QUALITIES), len(ELEMENTS)
        shapes = [(sentences, width) for width in widths]
        shapes += [(words, len(ERRORS)), (sentences, len(ERRORS))]
        return cls(*(np.zeros(shape, np.float32) for shape in shapes))


class DocEncoder(Protocol):
    def encode_docs(self, docs: Sequence[Doc]) -> list[Encoded]: ...


def unit(vector: Vectors) -> Vectors:
    return vector / max(float(np.linalg.norm(vector)), 1e-9)
