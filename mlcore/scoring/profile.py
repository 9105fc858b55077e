"""An essay as the scorers see it, and its round trip through stored `Features`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from mlcore.findings import Features, Findings
from mlcore.runtime.weights import Arrays
from mlcore.scoring import AWARE_WIDTH, CONTENT_TRAITS, FEATURES_VERSION, SUMMARY_WIDTH
from mlcore.scoring.measures import measure, measure_faults, measure_parts
from mlcore.text import Span
from mlcore.text.comparison import Comparison
from mlcore.text.encoded import LANGUAGE_QUALITIES, WIDTH, Encoded, Vectors

AWARE_STEPS = 127  # stored as bytes, from -1 to 1


@dataclass(frozen=True)
class SentenceRows:
    """What the encoder's heads found in the S sentences that count. See `Encoded`."""

    qualities: Vectors
    elements: Vectors
    faults: Vectors

    @classmethod
    def of(cls, encoded: Encoded, counted: NDArray[np.bool_]) -> "SentenceRows":
        return cls(encoded.qualities[counted], encoded.elements[counted], encoded.faults[counted])


@dataclass(frozen=True)
class NetworkOutput:
    """What the scoring network made of the S sentences that count."""

    content: Vectors  # (CONTENT_TRAITS,) shares of the scale
    relevance: float  # the chance that the essay is on this article and not another
    summary: Vectors  # (SUMMARY_WIDTH,) what the judge's outputs are read from
    meaning: Vectors  # (WIDTH,)
    aware: NDArray[np.int8]  # (S, AWARE_WIDTH) the judge's input, so that it can be tuned later
    effects: Vectors  # (S, CONTENT_TRAITS) how much each share falls without the sentence

    @classmethod
    def of_nothing(cls) -> "NetworkOutput":
        def zeros(*shape: int) -> Vectors:
            return np.zeros(shape, np.float32)

        traits = len(CONTENT_TRAITS)
        return cls(
            *(zeros(traits), 1.0, zeros(SUMMARY_WIDTH), zeros(WIDTH)),
            *(np.zeros((0, AWARE_WIDTH), np.int8), zeros(0, traits)),
        )


def features_of(
    essay: Comparison, counted: NDArray[np.bool_], rows: SentenceRows, output: NetworkOutput
) -> Features:
    kept = [sentence for sentence, counts in zip(essay.sentences, counted, strict=True) if counts]
    lengths = np.array([len(sentence.words) for sentence in kept])
    language = 1 / (1 + np.exp(-lengths @ rows.qualities / max(1, lengths.sum())))
    values = {
        **measure(essay, kept),
        **measure_faults(lengths, rows.faults),
        **measure_parts(lengths, rows.elements),
        **dict(zip(map(str, CONTENT_TRAITS), output.content.tolist(), strict=True)),
        **dict(zip(map(str, LANGUAGE_QUALITIES), language.tolist(), strict=True)),
        "relevance": output.relevance,
        "padding": 1 - float(lengths.sum()) / max(1, len(essay.words)),
    }
    halved = ("summary", "meaning", "effects")
    arrays: Arrays = {
        **{name: getattr(output, name).astype(np.float16) for name in halved},
        "qualities": rows.qualities.astype(np.float16),
        "aware": output.aware,
        "counted": np.array([sentence.span for sentence in kept], np.int32).reshape(-1, 2),
    }
    return Features(FEATURES_VERSION, values, save(arrays))


@dataclass(frozen=True)
class Profile:
    findings: Findings

    @property
    def values(self) -> Mapping[str, float]:
        """The measures, and the networks' share for each trait, by name."""
        return self.findings.features.values

    @cached_property
    def arrays(self) -> Arrays:
        """Those of `NetworkOutput`, and the sentences' qualities, by name."""
        arrays: Arrays = load(self.findings.features.vector)
        return arrays

    @cached_property
    def spans(self) -> list[Span]:
        """The sentences that count."""
        return [Span(*span) for span in self.arrays["counted"].tolist()]

    @property
    def sentences(self) -> tuple[str, ...]:
        return tuple(self.findings.text[start:end] for start, end in self.spans)

    @property
    def unmet(self) -> float:
        """The share of requirements that are not met."""
        decided = self.findings.decided
        return sum(not answer.answered for answer in decided) / max(1, len(decided))

    @property
    def identity(self) -> tuple[int, float]:
        """Tells apart the essays that a scorer would, without holding their text."""
        return hash(self.findings.features.vector), self.unmet

    def flagged(self, *codes: str) -> bool:
        return any(flag.code in codes for flag in self.findings.flags)
