"""A running installation on the tests' database: web server, workers and scheduler."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psutil
import requests
from django.conf import settings
from django.db import connection, transaction
from django.test import Client
from django.urls import reverse

from grading.models import Assessment, Worker
from grading.submissions.services import Work, hand_in
from sourcemark.celery import QUEUE_FOLDER
from tests import making, processes
from tests.processes import eventually
from tests.tiny_reader import build_tiny_reader

LEASE_SECONDS = 3
NAMES = ("Ana Rivera", "Ben Okafor", "Chloe Zhang", "Dev Patel", "Eli Novak", "Fay Lindqvist")
_serial = count()


class School:
    def __init__(self, folder):
        self.folder, self.port = folder, processes.free_port()
        self.reader = build_tiny_reader(folder / "reader")
        self.log = folder / "log"
        self.commands = {
            "web": ["web", "--port", str(self.port)],
            "grader": ["worker", "--queues", "drafts,grading"],
            "reader": ["worker", "--queues", "reading"],
            "trainer": ["worker", "--queues", "training"],
            "second trainer": ["worker", "--queues", "training"],
            "scheduler": ["scheduler"],
        }
        self.started, self.real_models = {}, False

    def start(self, role, **settings):
        if role in self.started:
            return
        usual = {
            "PYTHONPATH": f"{Path(__file__).parent / 'tripwires'}{os.pathsep}{processes.ROOT}",
            "TRIPWIRES": self.folder,
            "REAL_MODELS": "yes" if self.real_models else "",
            "DATABASE_URL": processes.database_of_the_tests(),
            "SOURCEMARK_READER": self.reader,
            "SOURCEMARK_LEASE_SECONDS": LEASE_SECONDS,
            "SOURCEMARK_LOG_LEVEL": "INFO",
        }
        with self.log.open("ab") as log:
            self.started[role] = psutil.Popen(
                [*processes.COMMAND, *self.commands[role]],
                env=processes.environment(**{**usual, **settings}),
                stdout=log,
                stderr=log,
            )

    def use_models(self, real):
        if real != self.real_models:
            self.stop("grader")
            self.real_models = real

    def stop(self, *roles):
        stopping = [self.started.pop(role) for role in roles if role in self.started]
        for process in stopping:
            process.terminate()
        for process in stopping:
            process.wait(60)

    def worker(self, role):
        """The process that does the work, under its supervisor, once it has reported in."""

        def reported():
            pids = {int(worker.name.rpartition(":")[2]) for worker in Worker.objects.all()}
            return next((p for p in self.started[role].children() if p.pid in pids), None)

        return eventually(reported)

    def wire(self, action, word):
        path = self.folder / f"{action}-{word}"
        path.touch()
        return path

    @contextmanager
    def held_at(self, word, start):
        """Calls `start`, and pauses a worker in the job that has the word until the end."""
        wire = self.wire("hold", word)
        (self.folder / f"reached-{word}").unlink(missing_ok=True)
        try:
            started = start()
            eventually((self.folder / f"reached-{word}").exists)
            yield started
        finally:
            wire.unlink()

    def essays_read(self, word):
        lines = (self.folder / "essays-read").read_text(encoding="utf-8").splitlines()
        return [line for line in lines if word in line]

    def browser(self, user):
        eventually(lambda: processes.listening(self.port))
        return Browser(f"http://127.0.0.1:{self.port}", user)

    @contextmanager
    def broker_down(self):
        """It comes back empty."""
        if settings.REDIS_URL:
            with _stopped("redis"):
                yield
            return
        shutil.rmtree(QUEUE_FOLDER, ignore_errors=True)
        QUEUE_FOLDER.touch()  # a file in the folder's place
        try:
            yield
        finally:
            QUEUE_FOLDER.unlink()

    @contextmanager
    def database_down(self):
        """SQLite is a library, so its restart is the death of every process that has it open."""
        connection.close()
        if connection.vendor == "postgresql":
            with _stopped("postgres"):
                yield
            return
        roles = list(self.started)
        for parent in [self.started.pop(role) for role in roles]:
            for process in (children := [parent, *parent.children(recursive=True)]):
                process.kill()
            parent.wait(60)
            eventually(lambda: not any(map(processes.running, children)))
        yield
        for role in roles:
            self.start(role)


@contextmanager
def _stopped(server):
    subprocess.run([os.environ["TEST_SERVICES"], "stop", server], check=True)
    try:
        yield
    finally:
        subprocess.run([os.environ["TEST_SERVICES"], "start", server], check=True)


class Browser:
    def __init__(self, url, user):
        client = Client()
        client.force_login(user)
        self.url, self.session = url, requests.Session()
        self.session.trust_env = False
        self.session.cookies.update({"sessionid": client.cookies["sessionid"].value})
        self.session.cookies.update({"csrftoken": "t" * 32})
        self.session.headers.update({"X-CSRFToken": "t" * 32, "Connection": "close"})

    def get(self, route, *ids):
        return self.session.get(self.url + reverse(route, args=ids), timeout=120)

    def post(self, route, *ids, **options):
        return self.session.post(self.url + reverse(route, args=ids), timeout=120, **options)

    def upload(self, assignment, files):
        return self.post("upload", assignment.pk, files=[("files", one) for one in files.items()])


def new_assignment(spec=making.SPEC):
    teacher = making.make_user(f"teacher-{next(_serial)}")
    return making.make_assignment(making.make_class(teacher, NAMES), spec)


def essay(word):
    return f"{making.ESSAY} My word is {word}."


def files(*words):
    return {f"{name}.txt": essay(word) for name, word in zip(NAMES, words, strict=False)}


def hand_in_all(assignment, *words):
    """In one transaction, so that the first four are one batch."""
    with transaction.atomic():
        return [
            hand_in(assignment=assignment, student=student, work=Work(essay(word)))
            for student, word in zip(assignment.classroom.students.all(), words, strict=False)
        ]


def settle(assignment):
    eventually(lambda: not assignment.jobs.exclude(state="failed").exists())


def assert_graded_once(assignment, essays):
    """Each essay has one assessment of its present text, which is current, and a score."""
    settle(assignment)
    assert list(assignment.jobs.values_list("kind", "message")) == []
    assert assignment.submissions.count() == essays
    for submission in assignment.submissions.all():
        assessment = Assessment.objects.get(revision=submission.revision)
        assert assessment.current_for == submission
        assert assessment.suggestions.exists() or submission.review.confirmed_at
