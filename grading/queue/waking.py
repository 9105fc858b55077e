"""Tells every worker that there is new work.

The message carries nothing, so it is safe to lose or to deliver twice. It only spares an idle
worker the wait for its next look at the database.
"""

import logging
import threading

from celery import current_app
from django.db import transaction

logger = logging.getLogger(__name__)

TASK = "grading.work"

_this_thread = threading.local()


def wake_workers() -> None:
    try:
        current_app.send_task(TASK)
    except Exception as error:  # each transport has errors of its own
        logger.warning("The broker could not be reached (%s).", type(error).__name__)


def wake_workers_on_commit() -> None:
    """Sends one message for the transaction, since each may cost a connection timeout."""
    _this_thread.unsent = True
    transaction.on_commit(_send_once)


def _send_once() -> None:
    if _this_thread.unsent:
        _this_thread.unsent = False
        wake_workers()
