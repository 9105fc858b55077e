"""Changes many essays, locking and reading them a batch at a time."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import TypeVar

from django.db import transaction

from assignments.locks import lock_assignment, lock_submissions
from assignments.models import Submission
from grading.review.state import Marking, markings

_AT_ONCE = 100  # in one transaction, for which SQLite's other writers wait
_Result = TypeVar("_Result")


def in_locked_batches(
    essays: Iterable[Submission],
    change: Callable[[list[Marking]], Iterable[_Result]],
    *,
    text: bool = False,
) -> list[_Result]:
    """Gives `change` the essays that still exist, locked and read afresh, and joins its results."""
    results: list[_Result] = []
    for assignment_id, section in groupby(essays, lambda essay: essay.assignment_id):
        ids = [essay.pk for essay in section]
        for start in range(0, len(ids), _AT_ONCE):
            with transaction.atomic():
                if assignment := lock_assignment(assignment_id):
                    batch = assignment.submissions.filter(pk__in=ids[start : start + _AT_ONCE])
                    lock_submissions(batch)
                    results += change(markings(assignment, batch, text=text))
    return results
