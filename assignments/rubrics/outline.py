"""A rubric as `library/outline.html` shows it."""

from collections.abc import Sequence
from dataclasses import dataclass

from assignments.rubrics.criteria import CriterionSpec
from assignments.rubrics.judging import CHOICES, choice_of
from assignments.rubrics.totals import worth


@dataclass(frozen=True)
class Line:
    criterion: CriterionSpec
    judges: str
    worth: float


@dataclass(frozen=True)
class Outline:
    lines: list[Line]
    possible: float


def outline(criteria: Sequence[CriterionSpec]) -> Outline:
    lines = [
        Line(c, CHOICES[choice_of(c.basis, c.trait)], round(points, 2))
        for c, points in zip(criteria, worth(criteria), strict=True)
    ]
    return Outline(lines, round(sum(worth(criteria)), 2))
