"""A rubric's total, as a teacher counts it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol


class Bounded(Protocol):
    @property
    def minimum(self) -> float: ...
    @property
    def maximum(self) -> float: ...


class Weighted(Bounded, Protocol):
    @property
    def weight(self) -> float: ...


class Keyed(Weighted, Protocol):
    @property
    def key(self) -> str: ...


@dataclass(frozen=True)
class Total:
    points: float
    possible: float

    def __str__(self) -> str:
        return f"{round(self.points, 2):g} of {round(self.possible, 2):g}"


def total(rubric: Sequence[Weighted], scores: Sequence[float]) -> Total:
    """`scores` are in the rubric's order."""
    worths = worth(rubric)
    points = (w * share(c, score) for c, w, score in zip(rubric, worths, scores, strict=True))
    return Total(round(sum(points), 9), round(sum(worths), 9))


def shown_total(rubric: Sequence[Weighted], scores: Sequence[float | None]) -> Total | None:
    """None while a score is lacking, or where one criterion's score says it all."""
    given = [score for score in scores if score is not None]
    return total(rubric, given) if len(given) == len(rubric) > 1 else None


def total_by_key(rubric: Sequence[Keyed], scores: Mapping[str, float]) -> Total | None:
    """The total, or a lone criterion's score out of its top. None while a score is lacking."""
    if len(rubric) == 1 and rubric[0].key in scores:
        return Total(scores[rubric[0].key], rubric[0].maximum)
    return shown_total(rubric, [scores.get(criterion.key) for criterion in rubric])


def worth(rubric: Sequence[Weighted]) -> list[float]:
    """The points that each criterion can bring. docs/rubrics.md gives the rules with examples."""
    weights = [c.weight for c in rubric]
    tops = [c.maximum - min(c.minimum, 0) for c in rubric]
    if _unweighted(rubric) or (one_scale(rubric) and not _are_percentages(weights)):
        return [weight * top for weight, top in zip(weights, tops, strict=True)]
    are_points = all(weight >= top for weight, top in zip(weights, tops, strict=True) if weight)
    if are_points and not _are_percentages(weights):
        return weights
    return [100 * weight / sum(weights) for weight in weights]


def one_scale(rubric: Sequence[Bounded]) -> bool:
    return len({(criterion.minimum, criterion.maximum) for criterion in rubric}) == 1


def share(scale: Bounded, score: float) -> float:
    """3 on a scale of 1 to 4 is three quarters, as a teacher reads it."""
    floor = min(scale.minimum, 0)
    return (score - floor) / (scale.maximum - floor)


def upgraded_weights(rubric: Sequence[Weighted]) -> list[float]:
    """Weights that keep the grades of release 0.1.0, which never simply added unlike scales."""
    weights = [c.weight for c in rubric]
    if one_scale(rubric) or not _unweighted(rubric):
        return weights
    return [weight * max(2, *(c.maximum for c in rubric)) for weight in weights]


def _unweighted(rubric: Sequence[Weighted]) -> bool:
    return {criterion.weight for criterion in rubric} <= {0, 1}


def _are_percentages(weights: Sequence[float]) -> bool:
    """Whether they add up to 100 or to 1, allowing for three of 33."""
    whole = any(math.isclose(sum(weights), one, rel_tol=0.011) for one in (1, 100))
    return whole and sum(map(bool, weights)) > 1
