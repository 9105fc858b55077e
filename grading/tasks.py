"""The two ways that a worker comes to look for work: a message, or the clock."""

import logging
import threading
import time
from typing import NoReturn

from celery import shared_task
from django.conf import settings

from grading.queue.runner import run_all

logger = logging.getLogger(__name__)

_one_at_a_time = threading.Lock()


@shared_task(name="grading.work")  # type: ignore[untyped-decorator]
def work(lane: str) -> None:
    """Safe to lose or to deliver twice: what to do is claimed from the database."""
    _work(lane)


def work_unasked(lanes: list[str]) -> NoReturn:
    """After Redis restarts, Celery now and then stays alive but hears no more messages."""
    while True:
        time.sleep(settings.LEASE_SECONDS)
        for lane in lanes:
            _work(lane)


def _work(lane: str) -> None:
    try:
        with _one_at_a_time:
            run_all(lane)
    except Exception:  # Celery would log the error's message, which may quote an essay
        logger.exception("Work on the %s queue was broken off. The sweeper will recover it.", lane)
