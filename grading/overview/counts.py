"""What is waiting for a teacher, counted by the database."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count

from assignments.models import Assignment, Submission
from grading.models import UploadItem
from grading.review.status import (
    FAILED,
    FLAGGED,
    NEWER_TO_SEE,
    TO_RELEASE,
    TO_REVIEW,
    UNCONFIRMED,
    counted,
)

_UNSETTLED = (UploadItem.Outcome.UNMATCHED, UploadItem.Outcome.QUESTION)


@dataclass(frozen=True)
class Tally:
    assignment: Assignment
    unsettled: int = 0
    revised: int = 0  # students with a newer draft that is unopened, or confirmed and unreleased
    handed_in: int = 0
    unconfirmed: int = 0
    to_review: int = 0
    failed: int = 0
    flagged: int = 0
    to_release: int = 0

    @property
    def confirmed(self) -> int:
        return self.handed_in - self.unconfirmed

    @property
    def waiting(self) -> int:
        return self.unconfirmed - self.to_review - self.failed

    @property
    def needs_attention(self) -> bool:
        return bool(self.unconfirmed or self.to_release or self.unsettled or self.revised)


def tallies(assignments: Iterable[Assignment]) -> list[Tally]:
    assignments = list(assignments)
    rows = (
        counted()
        .filter(assignment__in=assignments)
        .order_by()
        .values("assignment")
        .annotate(
            handed_in=Count("pk"),
            unconfirmed=Count("pk", filter=UNCONFIRMED),
            to_review=Count("pk", filter=TO_REVIEW),
            failed=Count("pk", filter=FAILED),
            flagged=Count("pk", filter=FLAGGED),
            to_release=Count("pk", filter=TO_RELEASE),
        )
    )
    counts = {numbers.pop("assignment"): numbers for numbers in map(dict, rows)}
    items = UploadItem.objects.filter(upload__assignment__in=assignments, outcome__in=_UNSETTLED)
    unsettled = dict(items.order_by().values_list("upload__assignment").annotate(Count("pk")))
    drafts = Submission.objects.filter(assignment__in=assignments, counts=False)
    newer = drafts.filter(NEWER_TO_SEE).order_by().values_list("assignment")
    revised = dict(newer.annotate(Count("student", distinct=True)))
    return [
        Tally(a, unsettled.get(a.pk, 0), revised.get(a.pk, 0), **counts.get(a.pk, {}))
        for a in assignments
    ]
