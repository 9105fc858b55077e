"""Records that a worker or the scheduler is alive, for pages and health checks."""

import os
import socket
import threading
import time
from contextlib import suppress

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.db.models.functions import Now

from grading.models import Lane, Worker
from grading.queue import worker
from grading.queue.leases import live_workers
from sourcemark.install.model_cache import models_on_disk

_HOST = f"{socket.gethostname()}:"
NAME = f"{_HOST}{os.getpid()}"


def start(lanes: list[str]) -> None:
    def beat() -> None:
        while True:
            time.sleep(settings.LEASE_SECONDS / 2)
            report_in(lanes)

    report_in(lanes)
    threading.Thread(target=beat, daemon=True).start()


def report_in(lanes: list[str]) -> None:
    has_model = models_on_disk() if set(lanes) - {Lane.READING} else {}
    with suppress(DatabaseError):
        close_old_connections()
        Worker.objects.update_or_create(
            name=NAME, defaults={"lanes": lanes, "has_model": has_model, "seen_at": Now()}
        )
        if Worker.objects.filter(name=NAME, restart_at__lte=Now()).update(restart_at=None):
            worker.restart_when_idle()


def sign_off() -> None:
    Worker.objects.filter(name=NAME).delete()


def alive_on_this_host() -> bool:
    return live_workers().filter(name__startswith=_HOST).exists()
