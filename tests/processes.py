"""Runs the real `sourcemark` command, on the tests' database or on one of its own."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from django.db import connection

ROOT = Path(__file__).resolve().parent.parent
COMMAND = [sys.executable, "-m", "sourcemark"]


def environment(**settings):
    base = {**os.environ, "PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1"}
    base.pop("DJANGO_SETTINGS_MODULE", None)  # the product's own, not the tests'
    return {**base, **{name: str(value) for name, value in settings.items()}}


def laptop(folder):
    """The settings of a separate installation, with SQLite and no Redis."""
    return {"SOURCEMARK_DATA_DIR": folder, "DATABASE_URL": "", "REDIS_URL": ""}


def database_of_the_tests():
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        return f"sqlite:///{name}"
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=name).geturl()


def sourcemark(*arguments, status=0, stdin=b"", **settings):
    """Standard output as bytes, and standard error as text."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env=environment(**settings),
        input=stdin,
        capture_output=True,
        timeout=300,
        check=False,
    )
    assert done.returncode == status, (done.stdout[-2000:], done.stderr.decode())
    assert b"Traceback" not in done.stderr, done.stderr.decode()
    return done.stdout, done.stderr.decode()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as held:
        return held.getsockname()[1]


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition, seconds=120):
    """The condition's first true value. Two minutes is what recovery is allowed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Not within {seconds} seconds."
        time.sleep(0.1)
    return value
