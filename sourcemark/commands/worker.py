"""`sourcemark worker`: a Celery worker, restarted if it dies or passes a time limit."""

import argparse
import os
import socket
import threading
import time
from contextlib import suppress

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.db.models.functions import Now

from grading.jobs import runner
from grading.models import Lane, Worker
from sourcemark.celery import app
from sourcemark.supervisor import Supervisor, end_with_supervisor, supervised


def lanes(text: str) -> list[str]:
    return [Lane(name.strip()).value for name in text.split(",")]


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="sourcemark worker", description=__doc__)
    parser.add_argument(
        "--queues",
        type=lanes,
        default=[Lane.DRAFTS.value, Lane.GRADING.value],
        help=f"some of {','.join(Lane)} (default: drafts,grading)",
    )
    parser.add_argument("--threads", type=int, help="for the models (default: every core)")
    options = parser.parse_args(arguments)
    if not supervised():
        with Supervisor([["worker", *arguments]]) as supervisor:
            supervisor.run()
        return 0

    if options.threads:  # read when torch is first imported
        os.environ["OMP_NUM_THREADS"] = str(options.threads)
    name = f"{socket.gethostname()}-{os.getpid()}"
    end_with_supervisor(lambda: _sign_off(name))
    threading.Thread(target=_report_in, args=(name, options.queues), daemon=True).start()
    # The solo pool forks nothing, which suits torch and Windows; the runner keeps time limits.
    app.worker_main(
        [
            *("--quiet", "worker", "--pool=solo", f"--hostname=sourcemark@{name}"),
            f"--queues={','.join(options.queues)}",
            *("--without-gossip", "--without-mingle", "--without-heartbeat"),
        ]
    )
    return 0


def _report_in(name: str, queues: list[str]) -> None:
    while True:
        with suppress(DatabaseError):
            close_old_connections()
            Worker.objects.update_or_create(name=name, defaults={"lanes": queues, "seen_at": Now()})
        time.sleep(settings.LEASE_SECONDS / 2)


def _sign_off(name: str) -> None:
    runner.put_down()
    Worker.objects.filter(name=name).delete()
