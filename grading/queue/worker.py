"""A worker's threads. Each looks for work when it is woken, and otherwise once a beat.

The first takes any job. The others take only what someone is waiting for, so that a short draft
or a text file does not queue behind a very long essay or a scan.
"""

import logging
import os
import threading
import time
from collections.abc import Collection, Mapping
from typing import NoReturn

from django.db import InterfaceError, OperationalError, close_old_connections
from django.db.models import Q

from grading.models import Lane
from grading.queue import claiming, leases, runner

logger = logging.getLogger(__name__)

# A job that has gone wrong before must not take the process down under another.
_AWAITED = Q(priority=claiming.URGENT, attempts=0)
_HEAD_START_SECONDS = 0.3  # for any worker that is idle

_alarms: list[threading.Event] = []
_busy: set[threading.Event] = set()  # the alarms of the threads that are at work
_turn = threading.Lock()
_restart = threading.Event()


def start(kinds: Mapping[str, runner.JobKind], lanes: Collection[str]) -> None:
    takes = [None, _AWAITED & Q(size__lte=claiming.SMALL)]
    if Lane.READING in lanes:  # a student's photo, behind a teacher's zip of scans
        takes.append(_AWAITED & Q(lane=Lane.READING))
    for only in takes:
        _alarms.append(alarm := threading.Event())
        threading.Thread(target=_work, args=[kinds, lanes, only, alarm], daemon=True).start()


def wake() -> None:
    for alarm in _alarms:
        alarm.set()


def restart_when_idle() -> None:
    """Ends the process between jobs, for its supervisor to start again with empty caches."""
    _restart.set()
    wake()


def _work(
    kinds: Mapping[str, runner.JobKind],
    lanes: Collection[str],
    only: Q | None,
    alarm: threading.Event,
) -> NoReturn:
    while True:
        if only:
            time.sleep(_HEAD_START_SECONDS)
        alarm.clear()
        with _turn:
            if _restart.is_set() and not _busy:
                os._exit(0)
            _busy.add(alarm)
        try:
            close_old_connections()
            if runner.run_next(kinds, lanes, only):
                continue
        except (InterfaceError, OperationalError) as error:
            logger.warning("The database could not be used (%s).", type(error).__name__)
        except Exception:
            logger.exception("Work was broken off. The scheduler will recover it.")
        finally:
            _busy.remove(alarm)
        alarm.wait(leases.beat_seconds())
