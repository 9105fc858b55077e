"""How the background work stands, for the System tab and `sourcemark doctor`."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Min, Q

from assignments.storage import disk_problem
from grading.models import Job, Lane, Worker
from grading.queue import claiming
from sourcemark.celery import app
from sourcemark.privacy.retention import why_held

_PURPOSES = {
    Lane.DRAFTS: "Students’ drafts and corrections",
    Lane.GRADING: "Uploaded essays",
    Lane.READING: "Opening uploaded files",
    Lane.TRAINING: "Training scorers",
}


@dataclass(frozen=True)
class QueueStatus:
    lane: str
    purpose: str
    workers: int
    waiting: int = 0
    running: int = 0
    failed: int = 0
    oldest: datetime | None = None  # of those waiting


def queues(workers: list[Worker]) -> list[QueueStatus]:
    counts = Job.objects.values("lane").annotate(
        **{state.value: Count("pk", filter=Q(state=state)) for state in Job.State},
        oldest=Min("created_at", filter=Q(state=claiming.WAITING)),
    )
    found = {row["lane"]: row for row in counts}
    return [
        QueueStatus(
            purpose=purpose,
            workers=sum(lane in worker.lanes for worker in workers),
            **found.get(lane, {"lane": lane.value}),
        )
        for lane, purpose in _PURPOSES.items()
    ]


def problems(workers: list[Worker]) -> list[str]:
    """What is holding work up, and what to do about it."""
    if problem := disk_problem():  # no worker can report in, so the rest would mislead
        return [f"The disk that holds the database {problem}, so nothing can be saved."]
    found = [
        f"No worker takes the {lane} queue. Start one: sourcemark worker --queues {lane}"
        for lane in Lane
        if not any(lane in worker.lanes for worker in workers)
    ]
    if all(worker.lanes for worker in workers):
        found.append("The scheduler is not running. Start it: sourcemark scheduler")
    if not broker_answers():
        found.append("The broker cannot be reached. Work is kept, but is slower to start.")
    if held := why_held():
        found.append(f"{held} Review it on Admin › Data.")
    postponed = Job.objects.filter(state=claiming.WAITING).exclude(message="")
    return [*found, *postponed.values_list("message", flat=True).distinct()[:5]]


def broker_answers() -> bool:
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except Exception:  # each transport has errors of its own
        return False
    return True
