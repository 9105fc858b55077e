"""Queues, claims and ends jobs, each of which is a row."""

import uuid
from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta
from itertools import accumulate

from django.conf import settings
from django.db import transaction
from django.db.models import Expression, F, Q, QuerySet
from django.db.models.functions import Now

from assignments.locks import lock_assignment
from assignments.models import Assignment
from grading.models import Job, Lane
from grading.queue.waking import wake_workers_on_commit

MAX_ATTEMPTS = 3
URGENT, NORMAL, LAST, SPARE_TIME = range(4)  # URGENT means that someone is waiting at a page
STOPPED = "The worker stopped each time it tried this."

# In the unit of `Job.size`.
SMALL = 4  # may run beside another job
BATCH_SIZE = 8  # a batch holds no more, and a larger job gets a longer time limit in proportion

WAITING, RUNNING, FAILED = Job.State.WAITING, Job.State.RUNNING, Job.State.FAILED


def enqueue(
    kind: str,
    subject: int,
    *,
    assignment: Assignment | None = None,
    lane: Lane = Lane.GRADING,
    priority: int = NORMAL,
    size: float | None = None,
) -> None:
    """Queues a job, or restarts it. A run under way loses its claim, so stores nothing stale."""
    details = {"assignment": assignment, "lane": lane, "priority": priority, "size": size}
    reset = ("state", "attempts", "token", "lease_until", "not_before", "message", "progress")
    Job.objects.bulk_create(
        [Job(kind=kind, subject=subject, **details)],
        update_conflicts=True,
        unique_fields=["kind", "subject"],
        update_fields=[*details, *reset],
    )
    wake_workers_on_commit()


def cancel(kind: str, subjects: Iterable[int]) -> None:
    Job.objects.filter(kind=kind, subject__in=list(subjects)).delete()


def retry(jobs: QuerySet[Job]) -> int:
    """Gives those of the jobs that failed a new set of attempts."""
    count = jobs.filter(state=FAILED).update(state=WAITING, attempts=0, message="", progress=0)
    wake_workers_on_commit()
    return count


def ready() -> QuerySet[Job]:
    return Job.objects.filter(Q(not_before=None) | Q(not_before__lte=Now()), state=WAITING)


def lanes_taken(asked: Collection[str]) -> set[str]:
    """The lanes that a worker started for these takes work from. Graders take drafts too."""
    return {*asked, *([Lane.DRAFTS.value] if Lane.GRADING in asked else [])}


def claim(lanes: Collection[str], batches: Mapping[str, int], only: Q | None = None) -> list[Job]:
    """Leases the next batch to the caller. `batches` has the most to take of each kind."""
    wanted = ready().filter(only or Q(), lane__in=lanes_taken(lanes))
    while first := wanted.order_by("priority", "id").first():
        alike = (wanted & _alike(first)).filter(
            lane=first.lane, priority=first.priority, attempts=first.attempts
        )
        # After a crash the jobs go one at a time, so that a bad essay takes no other with it.
        most = 1 if first.attempts else batches.get(first.kind, 1)
        token = uuid.uuid4()
        # The conditions are repeated: another worker may have had these rows in the meantime.
        alike.filter(pk__in=_batch(alike, most)).update(
            state=RUNNING, token=token, attempts=F("attempts") + 1, lease_until=lease_end()
        )
        if jobs := list(Job.objects.filter(token=token).order_by("id")):
            return jobs
    return []


def _batch(alike: QuerySet[Job], most: int) -> list[int]:
    waiting = list(alike.order_by("id").values_list("pk", "size")[: 2 * most])
    # At most half of what waits, or one worker would end with a batch while the rest are idle.
    half = waiting[: (len(waiting) + 1) // 2]
    fitting = sum(total <= BATCH_SIZE for total in accumulate(size or 0 for _, size in half))
    return [pk for pk, _ in half[: max(fitting, 1)]]


def lease_end() -> Expression:
    return Now() + timedelta(seconds=settings.LEASE_SECONDS)


def _alike(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(kind=job.kind, assignment=job.assignment_id, state=WAITING)


def held(job: Job) -> QuerySet[Job]:
    """The rows that are still under the claim that this job came with."""
    return Job.objects.filter(token=job.token, state=RUNNING)


def report_progress(job: Job, share: float) -> None:
    held(job).update(progress=share)


def finish(job: Job) -> bool:
    """Deletes the job, in the transaction that stores its result. False means store nothing."""
    if job.assignment_id:
        lock_assignment(job.assignment_id)
    return held(job).filter(pk=job.pk).delete()[0] > 0


def put_back(job: Job) -> None:
    """Ends an attempt that was stopped through no fault of the job's, and does not count it."""
    held(job).update(state=WAITING, token=None, attempts=F("attempts") - 1)


@transaction.atomic
def postpone(job: Job, reason: str, *, seconds: float) -> None:
    """Makes the job wait, with the assignment's others of its kind, which need the same thing."""
    put_back(job)
    _alike(job).update(message=reason, not_before=Now() + timedelta(seconds=seconds))


def resume(job: Job) -> None:
    """Ends the wait of the jobs that were postponed with this one."""
    _alike(job).update(message="", not_before=None)


def fail(jobs: QuerySet[Job], reason: str) -> None:
    jobs.update(state=FAILED, token=None, message=reason)


def retry_or_fail(jobs: QuerySet[Job], reason: str) -> None:
    """Ends an attempt that went wrong: the jobs wait again, or fail if that was their last."""
    fail(jobs.filter(attempts__gte=MAX_ATTEMPTS), reason)
    jobs.filter(attempts__lt=MAX_ATTEMPTS).update(state=WAITING, token=None)
