"""What an encoder gives for a text."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from mlcore.text.doc import Doc

Vectors = NDArray[np.float32]


@dataclass(frozen=True)
class Encoded:
    """The result of one pass of the encoder over a `Doc`. It is never stored."""

    meaning: Vectors  # (sentences, width): unit vectors, so a product is a similarity


class DocEncoder(Protocol):
    @property
    def vocabulary(self) -> Collection[str]: ...

    def encode_docs(self, docs: Sequence[Doc]) -> list[Encoded]: ...


def unit(vector: Vectors) -> Vectors:
    return vector / max(float(np.linalg.norm(vector)), 1e-9)
