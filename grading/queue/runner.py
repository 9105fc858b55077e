"""Runs a batch of jobs under a lease and a time limit. The kinds of job are handed to it."""

import faulthandler
import logging
import os
import sys
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from uuid import UUID

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import close_old_connections, connection
from django.db.models import Q
from django.utils.module_loading import import_string

from grading.models import Job
from grading.queue import claiming, leases
from mlcore.errors import ModelUnavailable

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class JobKind:
    handler: str  # takes the claimed jobs; a dotted path, so that only its workers import it
    seconds: float = settings.JOB_SECONDS  # the time limit for a batch of the usual size
    batch: int = 1  # the most jobs to take at once


class Postponed(Exception):
    """Raised by a handler to have its job tried again later, at no cost in attempts."""

    def __init__(self, reason: str, *, seconds: float) -> None:
        super().__init__(reason)
        self.seconds = seconds


_seconds_left: dict[UUID | None, float] = {}  # for each batch in hand, by its token
_changing = threading.Lock()


def run_next(kinds: Mapping[str, JobKind], lanes: Collection[str], only: Q | None = None) -> bool:
    """Runs the next batch in these lanes, and says whether there was one."""
    batches = {name: kind.batch for name, kind in kinds.items()}
    if jobs := claiming.claim(lanes, batches, only):
        _run(kinds, jobs)
    return bool(jobs)


def put_back_all() -> None:
    """Requeues every batch that is running, at no cost in attempts, as the worker is stopping."""
    for token in tuple(_seconds_left):
        claiming.put_back(Job(token=token))


def _run(kinds: Mapping[str, JobKind], jobs: list[Job]) -> None:
    logger.info("Starting %s.", ", ".join(map(str, jobs)))
    first = jobs[0]
    try:
        kind = kinds[first.kind]
        stretch = max(1, sum(job.size or 0 for job in jobs) / claiming.BATCH_SIZE)
        with _watched(first, kind.seconds * stretch):
            import_string(kind.handler)(jobs)
    except (ModelUnavailable, Postponed) as error:
        logger.warning("Job %s waits. %s", first, error)
        seconds = error.seconds if isinstance(error, Postponed) else settings.LEASE_SECONDS
        claiming.postpone(first, str(error), seconds=seconds)
    except Exception as error:
        logger.exception("Job %s failed on attempt %d.", first, first.attempts)
        claiming.retry_or_fail(
            claiming.held(first), f"Something went wrong ({type(error).__name__})."
        )
    else:
        claiming.held(first).delete()  # those that turned out to have nothing to store
        if first.message:
            claiming.resume(first)


@contextmanager
def _watched(job: Job, seconds: float) -> Iterator[None]:
    """Renews the lease, and enforces the limit. Only beats count, so sleeping costs no time."""
    done = threading.Event()

    def watch() -> None:
        left = seconds
        while not done.wait(leases.beat_seconds()):
            if (left := left - leases.beat_seconds()) <= 0:
                _stop_worker(job, seconds)
            with _changing:
                if not done.is_set():
                    _note_time_left(job, left)
            with suppress(DatabaseError):  # it may be back before the lease ends
                close_old_connections()
                leases.renew(job)
        connection.close()

    with _changing:
        _note_time_left(job, seconds)
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        with _changing:
            done.set()
            _note_time_left(job, None)


def _note_time_left(job: Job, seconds: float | None) -> None:
    """Records a batch's time left, and sets a timer that ends the process if C code hangs it."""
    if seconds is None:
        del _seconds_left[job.token]
    else:
        _seconds_left[job.token] = seconds
    faulthandler.cancel_dump_traceback_later()
    if _seconds_left:
        backstop = min(_seconds_left.values()) + 2 * settings.LEASE_SECONDS
        faulthandler.dump_traceback_later(backstop, exit=True, file=sys.__stderr__ or sys.stderr)


def _stop_worker(job: Job, seconds: float) -> None:
    """Fails the job and ends the process, since a model cannot be interrupted."""
    logger.error("Job %s passed its time limit.", job)
    reason = f"This took longer than the limit of {seconds:.0f} seconds."
    with suppress(DatabaseError):
        close_old_connections()
        jobs = claiming.held(job)
        (claiming.retry_or_fail if jobs.count() > 1 else claiming.fail)(jobs, reason)
        put_back_all()
    os._exit(1)
