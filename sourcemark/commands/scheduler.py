"""`sourcemark scheduler`: recovers work that was left behind, and does the housekeeping."""

import argparse
import logging
import threading
import time
from collections.abc import Callable
from typing import NoReturn

from django.conf import settings
from django.db import InterfaceError, OperationalError, close_old_connections

from assignments.files import update_object_store
from grading.queue.leases import Sweeper, beat_seconds
from sourcemark.processes import heartbeat
from sourcemark.processes.housekeeping import tidy
from sourcemark.processes.supervisor import end_with_supervisor

logger = logging.getLogger(__name__)


def main(arguments: list[str]) -> int:
    argparse.ArgumentParser(prog="sourcemark scheduler", description=__doc__).parse_args(arguments)
    end_with_supervisor(heartbeat.sign_off)
    # Not Celery tasks: these must run when the broker is what failed, and never wait for another.
    for chore in ((tidy, 3600), (update_object_store, settings.LEASE_SECONDS / 2)):
        threading.Thread(target=_repeat, args=chore, daemon=True).start()
    sweeper = Sweeper()

    def sweep_and_report() -> None:
        sweeper.sweep()
        heartbeat.report_in([])

    _repeat(sweep_and_report, beat_seconds())


def _repeat(chore: Callable[[], None], seconds: float) -> NoReturn:
    while True:
        try:
            close_old_connections()
            chore()
        except (InterfaceError, OperationalError) as error:
            logger.warning("The database could not be used (%s).", type(error).__name__)
        except Exception:
            logger.exception("%s failed, and will be tried again.", chore.__name__)
        time.sleep(seconds)
