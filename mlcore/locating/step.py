"""The pipeline's step that sends requirements to the reader."""

from collections.abc import Sequence

from mlcore.analysis import Analysis
from mlcore.runtime.models import Models


def locate_answers(essays: Sequence[Analysis], models: Models) -> None:
    requirements = essays[0].task.requirements
    if not requirements:
        return
    from mlcore.locating.locator import Locator  # slow to import, and many tasks do without

    locator = models.get(Locator)
    located = locator.locate(requirements, [essay.doc.text for essay in essays])
    for essay, answers in zip(essays, located, strict=True):
        essay.record({"locator": locator.name}, answers=answers)
