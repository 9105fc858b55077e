"""How far an essay's review has got. Every table, count and page asks these conditions."""

from django.db import models
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When

from assignments.models import Submission
from grading.models import CopyNotice, Job


class Status(models.TextChoices):
    WAITING = "waiting", "Being graded"
    FAILED = "failed", "Could not be graded"
    TO_REVIEW = "to-review", "To review"
    CONFIRMED = "confirmed", "Confirmed"
    RELEASED = "released", "Released"


_ASSESSING = Job.objects.filter(kind="assess")
_OWED = Q(pk__in=_ASSESSING.values("subject"))
_CONFIRMED = Q(review__confirmed_at__isnull=False)

UNCONFIRMED = Q(review__confirmed_at=None)
FAILED = UNCONFIRMED & Q(pk__in=_ASSESSING.filter(state=Job.State.FAILED).values("subject"))
TO_REVIEW = UNCONFIRMED & ~_OWED
# A release would give the student something new.
TO_RELEASE = _CONFIRMED & Q(student__isnull=False) & (Q(release=None) | Q(release__outdated=True))
NEAR_COPY = Exists(CopyNotice.objects.filter(submission=OuterRef("pk")))
FLAGGED = UNCONFIRMED & (Q(assessment__flags__0__isnull=False) | NEAR_COPY)
# A draft that is later than the one that counts.
NEWER = Exists(
    Submission.objects.filter(
        assignment=OuterRef("assignment"),
        student=OuterRef("student"),
        counts=True,
        number__lt=OuterRef("number"),
    )
)
NEWER_TO_SEE = Q(NEWER) & (Q(opened_at=None) | TO_RELEASE)
STATUS = Case(
    When(release__isnull=False, then=Value(Status.RELEASED)),
    When(_CONFIRMED, then=Value(Status.CONFIRMED)),
    When(FAILED, then=Value(Status.FAILED)),
    When(_OWED, then=Value(Status.WAITING)),
    default=Value(Status.TO_REVIEW),
)


def counted() -> QuerySet[Submission]:
    """Each student's draft that counts."""
    return Submission.objects.filter(counts=True, student__isnull=False)
