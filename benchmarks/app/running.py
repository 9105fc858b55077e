"""The real server and workers on loopback, and a signed-in browser's requests to them."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import requests
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.models import QuerySet
from django.test import Client
from django.urls import reverse

from accounts.models import User
from assignments.models import Assignment
from grading.models import Job
from sourcemark.commands.migrate import migrate

COMMAND = [sys.executable, "-m", "sourcemark"]
CORES = os.cpu_count() or 1


def fresh_database() -> None:
    migrate()
    call_command("flush", interactive=False, verbosity=0)
    broker = "Redis" if settings.REDIS_URL else "the folder queue"
    print(f"{connection.display_name}, {broker}, {CORES} cores\n")


def grader(threads: int = CORES) -> list[str]:
    return ["worker", "--queues", "drafts,grading", "--threads", str(threads)]


@contextmanager
def running(*commands: Sequence[str]) -> Iterator[list[subprocess.Popen[bytes]]]:
    processes = [subprocess.Popen([*COMMAND, *command]) for command in commands]
    try:
        yield processes
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.wait()


@contextmanager
def server() -> Iterator[str]:
    """Everything but a grader. Yields the address."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]

    def answers() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with running(["web", "--port", str(port)], ["worker", "--queues", "reading"], ["scheduler"]):
        wait_until(answers)
        yield f"http://127.0.0.1:{port}"


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 3600
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit("Nothing happened for an hour.")
        time.sleep(0.1)


def graded(assignment: Assignment) -> bool:
    return finished(assignment.jobs.all())


def finished(jobs: QuerySet[Job]) -> bool:
    """Whether they are all done. One that failed or waits for a model ends the benchmark."""
    if stuck := jobs.exclude(message="").first():
        raise SystemExit(f"Job {stuck}: {stuck.message}")
    return not jobs.exists()


class Browser:
    def __init__(self, url: str, user: User) -> None:
        client = Client()
        client.force_login(user)
        self._url, self._session, token = url, requests.Session(), "b" * 32
        self._session.trust_env = False
        self._session.cookies.set("sessionid", client.cookies["sessionid"].value)
        self._session.cookies.set("csrftoken", token)
        self._session.headers["X-CSRFToken"] = token

    def milliseconds(self, route: str, *ids: int) -> float:
        """To fetch the page. Raises `requests.RequestException` unless it is a plain success."""
        start = time.perf_counter()
        response = self._session.get(self._url + reverse(route, args=ids))
        if response.status_code != 200 or "?next=" in response.url:
            raise requests.HTTPError(f"{route} answered {response.status_code} at {response.url}")
        return (time.perf_counter() - start) * 1000

    def seconds_to_post(self, route: str, pk: int, **fields: str) -> float:
        action = reverse(route, args=[pk])
        start = time.perf_counter()
        self._session.post(self._url + action, fields, allow_redirects=False).raise_for_status()
        return time.perf_counter() - start

    def upload(self, assignment: Assignment, files: Mapping[str, str | bytes]) -> None:
        url = self._url + reverse("upload", args=[assignment.pk])
        parts = [("files", file) for file in files.items()]
        self._session.post(url, files=parts, allow_redirects=False).raise_for_status()
