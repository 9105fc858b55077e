"""Whether a requirement is answered: threshold and rear verification, equations 3b to 3e."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Reading:
    """What the reader made of one window of an essay."""

    start: Floats  # for each of the essay's clauses, the probability that the answer starts there
    end: Floats
    front: float  # score_ext

    @property
    def difference(self) -> float:
        """score_diff = score_null - score_has, in log-probabilities.

        Whatever points at no clause, so at the first token or the question, counts as null.
        """
        null = (1 - self.start.sum()) * (1 - self.end.sum())
        has = (np.maximum.accumulate(self.start) * self.end).max()  # never an end before its start
        return float(np.log(max(null, 1e-12)) - np.log(max(has, 1e-12)))


@dataclass(frozen=True)
class RearVerifier:
    """score_final = beta1 * score_diff + beta2 * score_ext, answered when below zeta.

    The weights are a logistic regression's, so zeta - score_final is the log-odds of an answer.
    The defaults suit a SQuAD 2.0 checkpoint with no adapter, and are not calibrated.
    """

    beta1: float = 0.25
    beta2: float = 0.0
    zeta: float = 0.0
    sure_no: float = 0.1  # a confidence between these two is "check this"
    sure_yes: float = 0.7

    def confidence(self, reading: Reading) -> float:
        final = self.beta1 * reading.difference + self.beta2 * reading.front
        return float(expit(self.zeta - final))
