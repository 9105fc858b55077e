"""Deletes students' work once it is older than the admin's retention period."""

from datetime import datetime

from dateutil.relativedelta import relativedelta
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import Classroom, Student
from assignments.models import Assignment, Submission
from grading.queue import claiming
from sourcemark.models import Retention
from sourcemark.privacy.erasure import erase, erase_enrolments


def retention_months() -> int | None:
    return Retention.objects.values_list("months", flat=True).first()


@transaction.atomic
def set_retention(*, months: int | None) -> None:
    Retention.objects.all().delete()
    if months:
        Retention.objects.create(pk=1, months=months)


def expired_essays(months: int) -> QuerySet[Submission]:
    return Submission.objects.filter(created_at__lt=_cutoff(months))


def finished_classes(months: int) -> QuerySet[Classroom]:
    """A roster goes only with an archived class: a teacher may be about to use any other."""
    cutoff = _cutoff(months)
    return Classroom.objects.filter(archived=True, created_at__lt=cutoff).exclude(
        Q(assignments__created_at__gte=cutoff)
        | Q(assignments__submissions__created_at__gte=cutoff)
        | Q(assignments__uploads__created_at__gte=cutoff)
        | Q(assignments__working_drafts__saved_at__gte=cutoff)
    )


def apply_retention() -> None:
    if not (months := retention_months()):
        return
    cutoff = _cutoff(months)
    for assignment in Assignment.objects.filter(created_at__lt=cutoff).order_by("pk"):
        _erase_work(assignment, cutoff)
    finished = finished_classes(months)
    for student in Student.objects.filter(classroom__in=finished, submissions=None).filter(
        working_drafts=None,
        uploads=None,  # in an earlier class
    ):
        erase_enrolments([student])
    erase(list(finished.filter(students=None)))


def _erase_work(assignment: Assignment, cutoff: datetime) -> None:
    essays = assignment.submissions.filter(created_at__lt=cutoff)
    drafts = assignment.working_drafts.filter(saved_at__lt=cutoff)
    uploads = assignment.uploads.filter(created_at__lt=cutoff)
    if not (essays.exists() or drafts.exists() or uploads.exists()):
        return
    with transaction.atomic():
        claiming.lock_assignment(assignment.pk)
        erase(list(essays), list(drafts), list(uploads))
        # Where the draft that counted has gone and a later one has not, that one counts.
        counted = assignment.submissions.filter(counts=True, student__isnull=False)
        left = assignment.submissions.filter(counts=False).exclude(
            student__in=counted.values("student")
        )
        latest = dict(left.order_by("number").values_list("student", "pk"))
        assignment.submissions.filter(pk__in=latest.values()).update(counts=True)


def _cutoff(months: int) -> datetime:
    return timezone.now() - relativedelta(months=months)
