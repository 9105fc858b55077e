"""The general scorer: the co-attention network's score and the measures, weighed in a line."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mlcore.scoring.features import MEASURES
from mlcore.scoring.profile import Profile
from mlcore.scoring.stored import read_weights
from mlcore.task import Scale

WEIGHTS_FILE = "general.safetensors"
COLUMNS = (*MEASURES, "network")

Scores = NDArray[np.float64]


def is_short_answer(scale: Scale) -> bool:
    """Wrong, partly right or right: the top of such a scale asks for less than an essay's does."""
    return len(scale.points) <= 3


def columns(profiles: Sequence[Profile]) -> Scores:
    rows = [[profile.values[name] for name in COLUMNS] for profile in profiles]
    return np.array(rows).reshape(-1, len(COLUMNS))


class GeneralScorer:
    def __init__(self, path: Path) -> None:
        required = ["centre", "spread", "weights", "level", "stretch", "error", "encoder"]
        self.arrays, self.name = read_weights(path, required)
        self.stretch = float(self.arrays["stretch"][0])
        self.error = float(self.arrays["error"][0])

    def standardised(self, profiles: Sequence[Profile]) -> Scores:
        scores: Scores = (columns(profiles) - self.arrays["centre"]) / self.arrays["spread"]
        return scores

    def expected(self, profiles: Sequence[Profile], scale: Scale) -> Scores:
        """Shares of the scale. They may pass 0 and 1, so that very long essays keep their order."""
        level = self.arrays["level"][int(is_short_answer(scale))]
        scores: Scores = self.standardised(profiles) @ self.arrays["weights"] + level
        return scores
