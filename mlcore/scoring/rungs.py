"""Which scorer a criterion starts on."""

from mlcore.findings import Rung
from mlcore.task import Basis, Criterion, Trait


def first_rung(criterion: Criterion, has_article: bool, has_requirements: bool) -> Rung | None:
    """Return the scorer used with no scored essays, or None if the criterion waits for some."""
    # With no article, an overall score is for doing what the task asks.
    of_task = criterion.judged is Trait.TASK_COMPLETION or (
        criterion.judged is Trait.OVERALL and not has_article
    )
    if criterion.basis == Basis.REQUIREMENTS or (of_task and has_requirements):
        return Rung.REQUIREMENTS
    return Rung.GENERAL if criterion.judged else None
