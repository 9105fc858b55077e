"""A rubric's criteria, checked. It needs no database, so `grade` uses it too."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from accounts.errors import Refused
from assignments.wording import checked_line, checked_text
from mlcore import task
from mlcore.task import Basis, Scale, Trait

MAX_SCALE_POINTS = 1001
MAX_SCORE = 10_000
MAX_PARTS = 40  # of each kind: articles, requirements, criteria


@dataclass(frozen=True)
class CriterionSpec:
    name: str
    minimum: float
    maximum: float
    step: float = 1.0
    weight: float = 1.0
    basis: Basis = Basis.CONTENT
    teacher_only: bool = False
    levels: tuple[tuple[float, str], ...] = ()
    key: str = ""  # of the criterion that this one continues; found by its name when empty
    trait: Trait | None = None
    description: str = ""

    @property
    def scale(self) -> Scale:
        return Scale(self.minimum, self.maximum, self.step)

    @property
    def for_scoring(self) -> task.Criterion:
        return task.Criterion(self.scale, self.basis, self.trait)


def level_reached(levels: Iterable[tuple[float, str]], score: float) -> str:
    """The description of the highest level that the score reaches."""
    return next((text for at, text in sorted(levels, reverse=True) if at <= score), "")


def checked_rubric(criteria: tuple[CriterionSpec, ...]) -> tuple[CriterionSpec, ...]:
    if not 1 <= len(criteria) <= MAX_PARTS:
        raise Refused(f"The rubric needs at least one criterion, and at most {MAX_PARTS}.")
    criteria = tuple(_checked_criterion(criterion) for criterion in criteria)
    if not any(criterion.weight for criterion in criteria):
        raise Refused("At least one criterion needs a weight above zero.")
    names = [criterion.name.casefold() for criterion in criteria]
    for criterion in criteria:
        if names.count(criterion.name.casefold()) > 1:
            raise Refused(f"Two criteria are called “{criterion.name}”. Rename one of them.")
    return criteria


def _checked_criterion(criterion: CriterionSpec) -> CriterionSpec:
    name = checked_line(criterion.name, "A criterion's name", 200)
    if max(abs(criterion.minimum), abs(criterion.maximum)) > MAX_SCORE or 0 < criterion.step < 0.01:
        raise Refused(f"{name}: scores go up to {MAX_SCORE:,}, in steps of 0.01 or more.")
    try:
        scale = criterion.scale
    except ValueError as error:
        raise Refused(f"{name}: {error}") from error
    if (scale.maximum - scale.minimum) / scale.step >= MAX_SCALE_POINTS:
        raise Refused(f"{name}: a scale can have at most {MAX_SCALE_POINTS:,} scores.")
    if not 0 <= criterion.weight <= MAX_SCORE:
        raise Refused(f"{name}: the weight must be from 0 to {MAX_SCORE:,}.")
    if criterion.trait and criterion.basis == Basis.REQUIREMENTS:
        raise Refused(f"{name}: the share of requirements met cannot have a trait as well.")
    levels: dict[float, str] = {}
    for score, description in criterion.levels:
        if not scale.holds(score):
            raise Refused(f"{name}: the level {score:g} is not on the scale {scale}.")
        if text := checked_text(description, f"{name}: a level", 5_000, required=False):
            if score in levels:
                raise Refused(f"{name}: the level {score:g} is described twice.")
            levels[float(score)] = text
    about = checked_text(criterion.description, f"{name}: the description", 5_000, required=False)
    return replace(criterion, name=name, levels=tuple(sorted(levels.items())), description=about)
