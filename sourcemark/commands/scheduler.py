"""`sourcemark scheduler`: recovers work that a dead worker or a lost message left behind."""

import argparse
import logging
import time

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import close_old_connections

from grading.editor.errands import discard_old_errands
from grading.jobs.queue import sweep
from sourcemark.supervisor import end_with_supervisor

logger = logging.getLogger(__name__)


def main(arguments: list[str]) -> int:
    argparse.ArgumentParser(prog="sourcemark scheduler", description=__doc__).parse_args(arguments)
    end_with_supervisor()
    # Not a Celery task: it has to run when the broker is what failed.
    while True:
        try:
            close_old_connections()
            sweep()
            discard_old_errands()
        except DatabaseError as error:
            logger.warning("The database could not be reached (%s).", type(error).__name__)
        time.sleep(settings.LEASE_SECONDS / 4)
