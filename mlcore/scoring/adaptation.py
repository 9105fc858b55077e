"""A Gaussian process that corrects the general scorer from a teacher's scores.

With a few scores it learns the teacher's severity; with tens, which measures they care for; with
hundreds, which ideas and words earn marks. See Rasmussen and Williams (2006), chapters 2 and 5.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel

from mlcore.scoring.contents import Contents, likeness
from mlcore.scoring.general import Scores

# Prior standard deviations, as shares of the scale, of each way that a teacher may differ.
CONTENT_SPREADS = {
    **{"slope": 0.25, "linear": 0.008, "curved": 0.08},
    **{"summary": 0.05, "meaning": 0.18, "wording": 0.15},
}
# An essay shows more of itself, so less is left for a teacher's scores to explain.
ESSAY_SPREADS = {
    **{"slope": 0.14, "linear": 0.003, "curved": 0.03},
    **{"summary": 0.02, "meaning": 0.1, "wording": 0.08},
}
# Good grammar does not depend on what is said, so a few scores must not tie it to that.
LANGUAGE_SPREADS = dict.fromkeys(CONTENT_SPREADS, 0.0) | {"slope": 0.3, "linear": 0.005}
_SEVERITIES = {0.1: 0.0, 0.5: -2.5}  # to their log prior: now and then the task is of another kind
_NOISES = [0.05 * 7 ** (step / 8) for step in range(9)]  # to 0.35
# The spreads suit a few scores. Given enough to tell, the kernel is shrunk to what they support.
_AMPLITUDES, _ENOUGH_TO_TELL = (1.0, 0.5, 0.25, 0.125), 100
_USUAL_SPREAD = 0.2
_MOST_STRETCH = 2.5


@dataclass(frozen=True)
class Points:
    """Essays, a row each."""

    prior: Scores  # the score expected before any teacher's is known
    trends: Scores  # scores on which the teacher's may depend in a line
    measures: Scores
    contents: Contents


class Kernel:
    def __init__(self, around: Points, spreads: Mapping[str, float]) -> None:
        self._spreads = spreads
        self._trend, self._measure = around.trends.mean(0), around.measures.mean(0)

    def __call__(self, a: Points, b: Points) -> Scores:
        parts = {
            "slope": (a.trends - self._trend) @ (b.trends - self._trend).T,
            "linear": (a.measures - self._measure) @ (b.measures - self._measure).T,
            "curved": rbf_kernel(a.measures, b.measures, gamma=0.015),
            **likeness(a.contents, b.contents),
        }
        total: Scores = np.sum(
            [self._spreads[name] ** 2 * part for name, part in parts.items()], axis=0
        )
        return total

    def diagonal(self, a: Points) -> Scores:
        variance: Scores = (
            self._spreads["slope"] ** 2 * np.square(a.trends - self._trend).sum(1)
            + self._spreads["linear"] ** 2 * np.square(a.measures - self._measure).sum(1)
            + sum(self._spreads[name] ** 2 for name in ("curved", "summary", "meaning", "wording"))
        )
        return variance


class Correction:
    """The process, fitted to a teacher's scores."""

    def __init__(
        self, examples: Points, scores: Scores, rounding: float, spreads: Mapping[str, float]
    ) -> None:
        """`rounding` is the standard deviation that the scale's steps add to a teacher's score."""
        self._examples, self._kernel = examples, Kernel(examples, spreads)
        covariance = self._kernel(examples, examples)
        residuals = scores - examples.prior
        self._amplitude, self._severity, self._noise = _likeliest(covariance, residuals, rounding)
        covariance *= self._amplitude
        covariance += self._severity**2 + self._noise**2 * np.eye(len(scores))
        self._inverse = np.linalg.inv(covariance)
        self._weights = self._inverse @ residuals

        # Means huddle in the middle of the scale. Agreement is highest when they are stretched to
        # the teacher's own spread, judged from each example's mean and variance when left out.
        doubts = 1 / self._inverse.diagonal()
        left_out = scores - self._weights * doubts
        spread = np.average([left_out.var(), _USUAL_SPREAD**2], weights=[len(scores), 6])
        self.stretch = min(_MOST_STRETCH, float(np.sqrt(1 + doubts.mean() / spread)))
        # The stretch is away from the class's mean. One top score alone would be a poor guess at
        # that, and would push every weaker essay down, so three middling essays are counted too.
        middling = 0.5 + self._severity**2 * self._weights.sum()
        self.centre = float(np.average([scores.mean(), middling], weights=[len(scores), 3]))

    def __len__(self) -> int:
        """How many examples it was fitted to."""
        return len(self._weights)

    def memory(self) -> dict[int, int]:
        """The bytes in each of its large parts, by their ids, since fits share some."""
        return {id(part): part.nbytes for part in (self._inverse, self._examples.contents)}

    def predict(self, essays: Points) -> tuple[Scores, Scores]:
        """The mean and the standard deviation of the teacher's score."""
        cross = self._amplitude * self._kernel(essays, self._examples) + self._severity**2
        explained = (cross @ self._inverse * cross).sum(1)
        before = self._amplitude * self._kernel.diagonal(essays) + self._severity**2
        return essays.prior + cross @ self._weights, np.sqrt(before + self._noise**2 - explained)


def _likeliest(
    covariance: Scores, residuals: Scores, rounding: float
) -> tuple[float, float, float]:
    """The kernel's amplitude, and the spreads of severity and noise, that best fit the scores."""
    values, vectors = np.linalg.eigh(covariance)
    rotated, ones = vectors.T @ residuals, vectors.sum(0)
    usual_noise = np.hypot(0.1, rounding)

    def log_posterior(choice: tuple[float, float, float]) -> float:
        amplitude, severity, noise = choice
        inverse = 1 / (amplitude * values + noise**2)
        # Severity adds a matrix of rank one: Sherman-Morrison, and the determinant lemma.
        gain = 1 + severity**2 * (ones**2 @ inverse)
        misfit = rotated**2 @ inverse - severity**2 * ((ones * rotated) @ inverse) ** 2 / gain
        prior = _SEVERITIES[severity] - (np.log(noise / usual_noise) / 0.35) ** 2 / 2
        return float(prior - (misfit + np.log(gain) - np.log(inverse).sum()) / 2)

    amplitudes = _AMPLITUDES if len(residuals) >= _ENOUGH_TO_TELL else (1.0,)
    return max(product(amplitudes, _SEVERITIES, _NOISES), key=log_posterior)


def most_telling(essays: Points, scored: int, eligible: list[int], count: int) -> list[int]:
    """Greedily, the essays whose scores would most reduce the doubt about all of them.

    The first `scored` rows have been scored already.
    """
    covariance = Kernel(essays, CONTENT_SPREADS)(essays, essays) + min(_SEVERITIES) ** 2
    noise = 0.15**2

    def learn(row: int) -> None:
        column = covariance[row].copy()
        np.subtract(covariance, np.outer(column, column / (column[row] + noise)), out=covariance)

    for row in range(scored):
        learn(row)
    chosen: list[int] = []
    for _ in range(min(count, len(eligible))):
        gain = np.square(covariance).sum(0) / (covariance.diagonal() + noise)
        chosen.append(max((row for row in eligible if row not in chosen), key=gain.__getitem__))
        learn(chosen[-1])
    return chosen
