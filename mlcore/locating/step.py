"""The pipeline's step that sends requirements to the reader."""

from collections.abc import Sequence
from functools import lru_cache

from mlcore.analysis import Analysis
from mlcore.encoding.encoder import Encoder
from mlcore.findings import Answer
from mlcore.locating.locator import Asked, Locator
from mlcore.locating.passages import likeness_to
from mlcore.runtime.models import Models
from mlcore.task import Requirement, RequirementKind, Task
from mlcore.text import Doc
from mlcore.text.encoded import Vectors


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
    asked = [
        asked_of(one, essay.doc, essay.task, essay.encoded.meaning, models.get(Encoder))
        for essay in essays
        for one in requirements
    ]
    answers = iter(locator.answer(asked))
    for essay in essays:
        placed = tuple(next(answers) if one in requirements else undecided for one in every)
        essay.record({"locator": locator.name}, answers=placed)


def asked_of(
    requirement: Requirement, essay: Doc, task: Task, meaning: Vectors, encoder: Encoder
) -> Asked:
    """What to ask the locator, given the `meaning` of each of the essay's sentences."""
    question = _meaning(requirement.question.strip() or requirement.text, encoder)
    return Asked(requirement, essay, task, likeness_to(question, meaning))


@lru_cache(1024)
def _meaning(text: str, encoder: Encoder) -> Vectors:
    return encoder.encode_docs([Doc(text)])[0].meaning
