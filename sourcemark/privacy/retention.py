"""Deletes students' work once it is older than the admin's retention period.

Age is read from a clock that may be wrong. So after the clock has jumped, or when unusually much
is due, nothing is deleted until an admin has seen what would go and saved the period again.
"""

import logging
from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.formats import date_format

from accounts.models import Classroom, Student
from assignments.locks import lock_assignment
from assignments.models import Assignment, Submission, WorkingDraft
from grading.models import Upload
from grading.queue.leases import restart_workers
from sourcemark.models import Retention
from sourcemark.privacy.erasure import erase, erase_enrolments

logger = logging.getLogger(__name__)

_JUMP = timedelta(days=4)  # longer than a computer is off for a weekend
_MANY_ESSAYS, _LARGE_SHARE = 50, 0.25  # more than both at once is unusually much


def retention_months() -> int | None:
    return Retention.objects.values_list("months", flat=True).first()


@transaction.atomic
def set_retention(*, months: int | None) -> None:
    """Saves the period, which approves the deletion of all that is due now."""
    Retention.objects.all().delete()
    if months:
        now = timezone.now()
        Retention.objects.create(pk=1, months=months, checked_at=now, approved_at=now)


def cutoff_for(months: int, now: datetime | None = None) -> datetime:
    """The time before which work is due to be deleted."""
    return (now or timezone.now()) - relativedelta(months=months)


def expired_essays(cutoff: datetime) -> QuerySet[Submission]:
    return Submission.objects.filter(created_at__lt=cutoff)


def finished_classes(cutoff: datetime) -> QuerySet[Classroom]:
    """Archived classes with no recent work. A teacher may be about to use any other."""
    return Classroom.objects.filter(archived=True, created_at__lt=cutoff).exclude(
        Q(assignments__created_at__gte=cutoff)
        | Q(assignments__submissions__created_at__gte=cutoff)
        | Q(assignments__uploads__created_at__gte=cutoff)
        | Q(assignments__working_drafts__saved_at__gte=cutoff)
    )


def why_held() -> str:
    """Why work that is due is not being deleted, for an admin. Empty if none is held."""
    retention = Retention.objects.first()
    return _why_held(retention, timezone.now()) if retention else ""


def _why_held(retention: Retention, now: datetime) -> str:
    cutoff = cutoff_for(retention.months, now)
    if jumped_from := _jumped_from(retention, now):
        if not _anything_due(cutoff):
            return ""
        then, today = (date_format(timezone.localdate(day), "j F Y") for day in (jumped_from, now))
        return (
            f"Retention is on hold: this computer’s clock jumped after {then}, or Sourcemark was "
            f"off. The clock now says {today}."
        )
    due = expired_essays(cutoff)
    if retention.approved_at:
        due = due.filter(created_at__gte=cutoff_for(retention.months, retention.approved_at))
    count = due.count()
    if count > _MANY_ESSAYS and count > _LARGE_SHARE * Submission.objects.count():
        return f"Retention is on hold: {count:,} essays are due at once, which is unusually many."
    return ""


def _jumped_from(retention: Retention, now: datetime) -> datetime | None:
    jumped = abs(now - retention.checked_at) > _JUMP
    return retention.jumped_from or (retention.checked_at if jumped else None)


def _anything_due(cutoff: datetime) -> bool:
    return (
        expired_essays(cutoff).exists()
        or Upload.objects.filter(created_at__lt=cutoff).exists()
        or WorkingDraft.objects.filter(saved_at__lt=cutoff).exists()
        or finished_classes(cutoff).exists()
    )


def apply_retention() -> None:
    retention, now = Retention.objects.first(), timezone.now()
    if retention is None:
        return
    unchanged = Retention.objects.filter(checked_at=retention.checked_at)
    if not unchanged.update(checked_at=now, jumped_from=_jumped_from(retention, now)):
        return  # an admin has just changed the period
    if reason := _why_held(retention, now):
        logger.warning("%s Review it on Admin › Data.", reason)
        return
    cutoff = cutoff_for(retention.months, now)
    for assignment in Assignment.objects.filter(created_at__lt=cutoff).order_by("pk"):
        _erase_work(assignment, cutoff)
    finished = finished_classes(cutoff)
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
        lock_assignment(assignment.pk)
        erase(list(essays), list(drafts), list(uploads))
        restart_workers(within=timedelta(days=1))  # not at once, as this may be every hour
        # Where the draft that counted has gone and a later one has not, that one counts.
        counted = assignment.submissions.filter(counts=True, student__isnull=False)
        left = assignment.submissions.filter(counts=False).exclude(
            student__in=counted.values("student")
        )
        latest = dict(left.order_by("number").values_list("student", "pk"))
        assignment.submissions.filter(pk__in=latest.values()).update(counts=True)
