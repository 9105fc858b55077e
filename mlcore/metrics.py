"""Agreement between two sets of scores. Each measure is None where it is undefined."""

from collections.abc import Sequence
from statistics import fmean, stdev

from mlcore.task import Scale

_TOLERANCE = 1e-6


def qwk(first: Sequence[float], second: Sequence[float], scale: Scale) -> float | None:
    """Quadratic weighted kappa (Cohen, 1968), with the scores snapped to the scale.

    One minus the mean squared difference, over the one expected of independent raters.
    Undefined when both raters give every essay the same score.
    """
    snapped = {score: scale.snap(score) for score in {*first, *second}}
    pairs = [(snapped[a], snapped[b]) for a, b in zip(first, second, strict=True)]
    if len({score for pair in pairs for score in pair}) < 2:
        return None
    mean_a, mean_b = fmean(a for a, _ in pairs), fmean(b for _, b in pairs)
    spread = fmean((a - mean_a) ** 2 + (b - mean_b) ** 2 for a, b in pairs)
    return 1 - fmean((a - b) ** 2 for a, b in pairs) / (spread + (mean_a - mean_b) ** 2)


def exact_agreement(first: Sequence[float], second: Sequence[float]) -> float | None:
    """The share of essays given the same score."""
    return _share_within(first, second, 0)


def adjacent_agreement(
    first: Sequence[float], second: Sequence[float], scale: Scale
) -> float | None:
    """The share of essays whose scores are at most one step apart."""
    return _share_within(first, second, scale.step)


def standardised_mean_difference(
    teacher: Sequence[float], machine: Sequence[float]
) -> float | None:
    """How much higher the machine scores, in sample standard deviations of the teacher's scores."""
    differences = [m - t for t, m in zip(teacher, machine, strict=True)]
    return fmean(differences) / stdev(teacher) if len(set(teacher)) > 1 else None


def _share_within(first: Sequence[float], second: Sequence[float], gap: float) -> float | None:
    close = [abs(a - b) <= gap + _TOLERANCE for a, b in zip(first, second, strict=True)]
    return fmean(close) if close else None
