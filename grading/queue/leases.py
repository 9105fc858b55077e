"""Tells live workers from dead ones, and recovers the jobs of the dead.

Time is counted in beats, not read from a clock: a laptop sleeps, and a clock can be set back.
"""

from collections import Counter
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from grading.models import Job, Worker
from grading.queue import claiming

BEATS_A_LEASE = 4


def beat_seconds() -> float:
    """How often a worker renews its lease or looks for work, and the scheduler sweeps."""
    return float(settings.LEASE_SECONDS) / BEATS_A_LEASE


@transaction.atomic
def renew(job: Job) -> None:
    # A locked row is being finished, and waiting for it while holding the rest could deadlock.
    free = claiming.held(job).select_for_update(skip_locked=True).values("pk")
    claiming.held(job).filter(pk__in=free).update(lease_until=claiming.lease_end())


class Sweeper:
    def __init__(self) -> None:
        self._unchanged: Counter[tuple[int, UUID | None, datetime | None]] = Counter()
        self._last_sweep: datetime | None = None

    def sweep(self) -> None:
        """Requeues or fails each job whose lease is unrenewed after a lease's worth of calls."""
        running = Job.objects.filter(state=claiming.RUNNING)
        leases = running.values_list("pk", "token", "lease_until")
        self._unchanged = Counter({lease: self._unchanged[lease] + 1 for lease in leases})
        for (pk, token, until), beats in self._unchanged.items():
            if beats > BEATS_A_LEASE:
                dead = running.filter(pk=pk, token=token, lease_until=until)
                claiming.retry_or_fail(dead, claiming.STOPPED)
        self._end_waits_if_the_clock_went_back()

    def _end_waits_if_the_clock_went_back(self) -> None:
        now = timezone.now()
        if self._last_sweep is None or now < self._last_sweep:
            Job.objects.exclude(not_before=None).update(not_before=None)
        self._last_sweep = now


def live_workers() -> QuerySet[Worker]:
    silence = timedelta(seconds=settings.LEASE_SECONDS * 1.5)  # three missed reports
    return Worker.objects.filter(seen_at__gt=Now() - silence, seen_at__lt=Now() + silence)


def restart_workers(*, within: timedelta = timedelta()) -> None:
    """Has every worker restart, since its caches may hold text that has been erased."""
    by = Now() + within
    Worker.objects.filter(Q(restart_at=None) | Q(restart_at__gt=by)).update(restart_at=by)


def attended_lanes() -> set[str]:
    """The lanes that a live worker takes work from."""
    asked = {lane for lanes in live_workers().values_list("lanes", flat=True) for lane in lanes}
    return claiming.lanes_taken(asked)
