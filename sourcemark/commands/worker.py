"""`sourcemark worker`: a Celery worker, restarted if it dies or passes a time limit."""

import argparse
import logging
import os
import warnings

from celery.exceptions import SecurityWarning

from grading.jobs.kinds import KINDS
from grading.models import Lane
from grading.queue import runner, worker
from lti import sending
from sourcemark.celery import app
from sourcemark.install.model_cache import models_on_disk
from sourcemark.processes import heartbeat
from sourcemark.processes.loading import hidden_from_gc
from sourcemark.processes.supervisor import Supervisor, end_with_supervisor, supervised

logger = logging.getLogger(__name__)


def lanes(text: str) -> list[str]:
    return [Lane(name.strip()).value for name in text.split(",")]


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="sourcemark worker", description=__doc__)
    parser.add_argument(
        "--queues",
        type=lanes,
        default=[Lane.DRAFTS.value, Lane.GRADING.value],
        help=f"some of {','.join(Lane)} (default: drafts,grading)",
    )
    parser.add_argument("--threads", type=count, help="for the models (default: every core)")
    options = parser.parse_args(arguments)
    if not supervised():
        with Supervisor([["worker", *arguments]]) as supervisor:
            supervisor.run()
        return 0

    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")  # they would fill the log
    # Threads that spin while they wait are several times slower once anything shares the cores.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    if options.threads:  # read when torch is first imported
        os.environ["OMP_NUM_THREADS"] = str(options.threads)
    end_with_supervisor(_sign_off)
    heartbeat.start(options.queues)
    if {Lane.DRAFTS, Lane.GRADING} & set(options.queues):
        with hidden_from_gc():
            _warm_up()
    worker.start(KINDS | sending.KINDS, options.queues)
    logger.info("Ready for %s.", ", ".join(options.queues))
    warnings.simplefilter("ignore", SecurityWarning)  # about root and pickle; we take only JSON
    # The solo pool forks nothing, which suits torch and Windows.
    app.worker_main(
        [
            *("--quiet", "worker", "--pool=solo", f"--hostname=sourcemark@{heartbeat.NAME}"),
            *("--without-gossip", "--without-mingle", "--without-heartbeat"),
        ]
    )
    return 0


def _warm_up() -> None:
    """Loads the models before any work is taken, which a warm worker can have meanwhile."""
    if all(models_on_disk().values()):
        try:
            from grading.jobs.assessor import assessor

            assessor().warm_up()
        except Exception:  # the first job will meet the same trouble, and show it on the page
            logger.exception("The models could not be loaded.")


def _sign_off() -> None:
    runner.put_back_all()
    heartbeat.sign_off()
