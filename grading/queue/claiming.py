"""The queue of work. The database is the truth; a Celery message only wakes a worker."""

import logging
import uuid
from collections.abc import Iterable
from datetime import timedelta

from celery import current_app
from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from assignments.locks import lock_assignment
from assignments.models import Assignment
from grading.models import Job, Lane, Worker
from grading.queue.kinds import KINDS

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
URGENT, NORMAL, LAST, SPARE_TIME = range(4)
STOPPED = "The worker stopped each time it tried this."

WAITING, RUNNING, FAILED = Job.State.WAITING, Job.State.RUNNING, Job.State.FAILED


def enqueue(
    kind: str,
    subject: int,
    *,
    assignment: Assignment | None = None,
    lane: Lane | None = None,
    priority: int = NORMAL,
) -> None:
    """Owes the work afresh. A run already under way loses its claim, so stores nothing stale."""
    lane = lane or KINDS[kind].lane
    job = Job(kind=kind, subject=subject, assignment=assignment, lane=lane, priority=priority)
    Job.objects.bulk_create(
        [job],
        update_conflicts=True,
        unique_fields=["kind", "subject"],
        update_fields=[
            *("assignment", "lane", "priority", "state", "attempts", "token"),
            *("lease_until", "not_before", "message", "progress"),
        ],
    )
    _wake_on_commit(lane)


def cancel(kind: str, subjects: Iterable[int]) -> None:
    Job.objects.filter(kind=kind, subject__in=list(subjects)).delete()


def retry(jobs: QuerySet[Job]) -> int:
    """Gives those of the jobs that failed a new set of attempts."""
    lanes = set(jobs.values_list("lane", flat=True))
    count = jobs.filter(state=FAILED).update(state=WAITING, attempts=0, message="", progress=0)
    for lane in lanes:
        _wake_on_commit(lane)
    return count


def wake(lane: str) -> None:
    try:
        current_app.send_task("grading.work", [lane], queue=lane)
    except Exception as error:  # each transport has errors of its own; the sweeper sends again
        logger.warning("The %s queue could not be reached (%s).", lane, type(error).__name__)


class _Wake(str):
    def __call__(self) -> None:
        wake(str(self))


def _wake_on_commit(lane: str) -> None:
    # One message a transaction: with the broker down, each costs a connection timeout.
    if _Wake(lane) not in [hook[1] for hook in transaction.get_connection().run_on_commit]:
        transaction.on_commit(_Wake(lane))


def ready() -> QuerySet[Job]:
    return Job.objects.filter(Q(not_before=None) | Q(not_before__lte=Now()), state=WAITING)


def claim(lane: str) -> list[Job]:
    """The lane's next batch, leased to the caller. Graders look to students' drafts first."""
    lanes = [Lane.DRAFTS, lane] if lane == Lane.GRADING else [lane]
    while first := ready().filter(lane__in=lanes).order_by("priority", "id").first():
        alike = (ready() & _alike(first)).filter(
            lane=first.lane, priority=first.priority, attempts=first.attempts
        )
        # After a crash the jobs go one at a time, so that a bad essay takes no other with it.
        size = 1 if first.attempts else KINDS[first.kind].batch
        ids = list(alike.order_by("id").values_list("pk", flat=True)[: 2 * size])
        # At most half of what waits, or one worker would end with a batch while the rest are idle.
        ids = ids[: (len(ids) + 1) // 2]
        token = uuid.uuid4()
        # The conditions are repeated: another worker may have had these rows in the meantime.
        alike.filter(pk__in=ids).update(
            state=RUNNING,
            token=token,
            attempts=F("attempts") + 1,
            lease_until=Now() + timedelta(seconds=settings.LEASE_SECONDS),
        )
        if jobs := list(Job.objects.filter(token=token).order_by("id")):
            return jobs
    return []


def _alike(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(kind=job.kind, assignment=job.assignment_id, state=WAITING)


def held(job: Job) -> QuerySet[Job]:
    """The rows that are still under the claim that this job came with."""
    return Job.objects.filter(token=job.token, state=RUNNING)


@transaction.atomic
def renew(job: Job) -> None:
    # A locked row is being finished, and waiting for it while holding the rest could deadlock.
    free = held(job).select_for_update(skip_locked=True).values("pk")
    held(job).filter(pk__in=free).update(
        lease_until=Now() + timedelta(seconds=settings.LEASE_SECONDS)
    )


def report_progress(job: Job, share: float) -> None:
    held(job).update(progress=share)


def finish(job: Job) -> bool:
    """Call in the transaction that stores the result. If false, the claim is lost: store none."""
    if job.assignment_id:
        lock_assignment(job.assignment_id)
    return held(job).filter(pk=job.pk).delete()[0] > 0


def put_back(job: Job) -> None:
    """Ends an attempt that was stopped through no fault of the job's, and does not count it."""
    held(job).update(state=WAITING, token=None, attempts=F("attempts") - 1)


@transaction.atomic
def postpone(job: Job, reason: str, *, seconds: float) -> None:
    """The assignment's other jobs of this kind wait too, since they would meet the same lack."""
    put_back(job)
    _alike(job).update(message=reason, not_before=Now() + timedelta(seconds=seconds))


def resume(job: Job) -> None:
    """What this job was postponed for has come, so the others need wait no longer."""
    _alike(job).update(message="", not_before=None)


def fail(jobs: QuerySet[Job], reason: str) -> None:
    jobs.update(state=FAILED, token=None, message=reason)


def give_back(jobs: QuerySet[Job], reason: str) -> None:
    """Ends an attempt that went wrong: the jobs wait again, or fail if that was their last."""
    fail(jobs.filter(attempts__gte=MAX_ATTEMPTS), reason)
    jobs.filter(attempts__lt=MAX_ATTEMPTS).update(state=WAITING, token=None)


def live_workers() -> QuerySet[Worker]:
    silence = timedelta(seconds=settings.LEASE_SECONDS * 1.5)  # three missed reports
    return Worker.objects.filter(seen_at__gt=Now() - silence)


def attended_lanes() -> set[str]:
    return {lane for lanes in live_workers().values_list("lanes", flat=True) for lane in lanes}


def sweep() -> None:
    """Recovers the work of dead workers, and sends again for work that nobody has come for."""
    expired = Job.objects.filter(state=RUNNING, lease_until__lt=Now())
    if expired.exists():  # spares SQLite a write lock
        give_back(expired, STOPPED)
    waiting = set(ready().values_list("lane", flat=True).distinct())
    # Messages to a lane with no worker would only pile up.
    for lane in waiting & attended_lanes():
        wake(lane)
