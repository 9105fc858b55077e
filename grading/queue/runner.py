"""Runs one batch of jobs under a lease and a time limit."""

import faulthandler
import logging
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import close_old_connections, connection
from django.utils.module_loading import import_string

from grading.models import Job
from grading.queue import claiming
from grading.queue.kinds import KINDS
from mlcore.errors import ModelUnavailable

logger = logging.getLogger(__name__)

_in_hand: list[Job] = []  # a long job may run an urgent one in passing


def run_all(lane: str) -> None:
    """Works until the lane is empty, whatever becomes of the broker meanwhile."""
    close_old_connections()
    jobs = claiming.claim(lane)
    # Passing the message on brings in an idle worker, who passes it on in turn.
    if jobs and claiming.ready().filter(lane=lane).exists():
        claiming.wake(lane)
    while jobs:
        _run(jobs)
        close_old_connections()
        jobs = claiming.claim(lane)


def run_next(lane: str) -> bool:
    """Runs the lane's next batch, if there is one."""
    if jobs := claiming.claim(lane):
        _run(jobs)
    return bool(jobs)


def _run(jobs: list[Job]) -> None:
    logger.info("Starting %s.", ", ".join(map(str, jobs)))
    first, kind = jobs[0], KINDS[jobs[0].kind]
    try:
        with _watched(first, kind.seconds):
            import_string(kind.handler)(jobs)
    except ModelUnavailable as error:
        logger.warning("Job %s waits. %s", first, error)
        claiming.postpone(first, str(error), seconds=settings.LEASE_SECONDS)
    except Exception as error:
        logger.exception("Job %s failed on attempt %d.", first, first.attempts)
        claiming.give_back(claiming.held(first), f"Something went wrong ({type(error).__name__}).")
    else:
        claiming.held(first).delete()  # those that turned out to have nothing to store
        if first.message:
            claiming.resume(first)


def put_down() -> None:
    """Hands back the batch in hand when the worker is told to stop, at no cost in attempts."""
    for job in tuple(_in_hand):
        claiming.put_back(job)


@contextmanager
def _watched(job: Job, seconds: float) -> Iterator[None]:
    done = threading.Event()
    deadline = time.monotonic() + seconds

    def watch() -> None:
        while not done.wait(settings.LEASE_SECONDS / 4):
            if time.monotonic() > deadline:
                _stop_worker(job, seconds)
            with suppress(DatabaseError):  # it may be back before the lease ends
                close_old_connections()
                claiming.renew(job)
        connection.close()

    threading.Thread(target=watch, daemon=True).start()
    # The thread above cannot run while C code holds the interpreter. This timer can.
    backstop = seconds + 2 * settings.LEASE_SECONDS
    faulthandler.dump_traceback_later(backstop, exit=True, file=sys.__stderr__ or sys.stderr)
    _in_hand.append(job)
    try:
        yield
    finally:
        _in_hand.remove(job)
        faulthandler.cancel_dump_traceback_later()
        done.set()


def _stop_worker(job: Job, seconds: float) -> None:
    """Tensor code cannot be interrupted, so the process ends and its supervisor starts another."""
    logger.error("Job %s passed its time limit.", job)
    reason = f"This took longer than the limit of {seconds:g} seconds."
    with suppress(DatabaseError):
        close_old_connections()
        jobs = claiming.held(job)
        (claiming.give_back if jobs.count() > 1 else claiming.fail)(jobs, reason)
    os._exit(1)
