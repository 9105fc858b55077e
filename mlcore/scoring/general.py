"""The general scorer: the co-attention network's score and the measures, weighed in a line."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mlcore.hub import ModelSettings
from mlcore.runtime.weights import read_weights
from mlcore.scoring.features import MEASURES
from mlcore.scoring.profile import Profile
from mlcore.task import Scale

WEIGHTS_FILE = "general.safetensors"
COLUMNS = (*MEASURES, "network")

Scores = NDArray[np.float64]


def is_short_answer(scale: Scale) -> bool:
    """No credit, part or full: the top of such a scale asks for less than an essay's does."""
    return scale.minimum == 0 and scale.maximum <= 2


def spread_out(expected: Scores, shape: Scores, short_answer: bool) -> Scores:
    """Expected scores huddle in the middle of the scale, where a teacher uses all of it."""
    middle, essay_slope, short_slope, bend = shape
    slope = short_slope if short_answer else essay_slope
    line = middle + slope * (expected - 0.5) - bend * np.maximum(expected - 0.65, 0)
    # Ease into the top, so that long essays keep their order and a deduction still shows.
    eased: Scores = np.where(line > 0.9, 0.9 + 0.1 * np.tanh(10 * (line - 0.9)), line)
    return eased


def columns(profiles: Sequence[Profile]) -> Scores:
    rows = [[profile.values[name] for name in COLUMNS] for profile in profiles]
    return np.array(rows).reshape(-1, len(COLUMNS))


class GeneralScorer:
    def __init__(self, settings: ModelSettings) -> None:
        required = ["centre", "spread", "weights", "level", "shape", "error", "encoder"]
        self.arrays, self.name = read_weights(settings.weights_file(WEIGHTS_FILE), required)
        self.error = float(self.arrays["error"][0])

    def standardised(self, profiles: Sequence[Profile]) -> Scores:
        scores: Scores = (columns(profiles) - self.arrays["centre"]) / self.arrays["spread"]
        return scores

    def expected(self, profiles: Sequence[Profile], scale: Scale) -> Scores:
        """Shares of the scale. They may pass 0 and 1, so that very long essays keep their order."""
        level = self.arrays["level"][int(is_short_answer(scale))]
        scores: Scores = self.standardised(profiles) @ self.arrays["weights"] + level
        return scores

    def suggested(self, expected: Scores, scale: Scale) -> Scores:
        return spread_out(expected, self.arrays["shape"], is_short_answer(scale))
