"""The pipeline's step that sends requirements to the reader."""

from collections.abc import Sequence

from mlcore.analysis import Analysis
from mlcore.findings import Answer
from mlcore.locating.locator import Asked, Locator
from mlcore.runtime.models import Models
from mlcore.task import RequirementKind


def locate_answers(essays: Sequence[Analysis], models: Models) -> None:
    """Answer the content requirements, and keep a place for each of the others."""
    every = essays[0].task.requirements
    requirements = [one for one in every if one.kind is RequirementKind.CONTENT]
    undecided = Answer(False, 0.5, kind=RequirementKind.TEACHER)
    if not requirements:
        for essay in essays:
            essay.record(answers=(undecided,) * len(every))
        return
    locator = models.get(Locator)
    answers = iter(
        locator.answer(
            [Asked(one, essay.doc, essay.task) for essay in essays for one in requirements]
        )
    )
    for essay in essays:
        placed = tuple(next(answers) if one in requirements else undecided for one in every)
        essay.record({"locator": locator.name}, answers=placed)
