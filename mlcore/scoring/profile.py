"""An essay as the scorers see it, and its round trip through stored `Features`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from safetensors.numpy import load, save

from mlcore.findings import Features, Findings
from mlcore.flags.padding import Role
from mlcore.runtime.weights import Arrays
from mlcore.scoring import FEATURES_VERSION
from mlcore.scoring.features import meaning, measure
from mlcore.text.comparison import Comparison
from mlcore.text.encoded import Vectors


@dataclass(frozen=True)
class Profile:
    values: Mapping[str, float]
    meaning: Vectors
    sentences: tuple[str, ...]  # those that count
    met: float | None  # the share of requirements met, if there are any

    @classmethod
    def of(cls, findings: Findings) -> "Profile":
        arrays = load(findings.features.vector)
        answered = [answer.answered for answer in findings.decided]
        return cls(
            values=findings.features.values,
            meaning=arrays["meaning"].astype(np.float32),
            sentences=tuple(findings.text[start:end] for start, end in arrays["counted"]),
            met=sum(answered) / len(answered) if answered else None,
        )


def counted_sentences(roles: Sequence[Role]) -> list[int]:
    return [index for index, role in enumerate(roles) if role is Role.COUNTED]


def features_of(essay: Comparison, counted: Sequence[int], network_score: float) -> Features:
    kept = [essay.sentences[index] for index in counted]
    values = {
        **measure(essay, counted),
        "network": network_score,
        "padding": 1 - sum(len(sentence.words) for sentence in kept) / max(1, len(essay.words)),
    }
    arrays: Arrays = {
        "meaning": meaning(essay, counted).astype(np.float16),
        "counted": np.array([sentence.span for sentence in kept], np.int32).reshape(-1, 2),
    }
    return Features(FEATURES_VERSION, values, save(arrays))
