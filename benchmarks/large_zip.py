"""A zip near the limit through the real web process and reader, while a student's page saves.

    python -m benchmarks.large_zip

Exits 1 if either process takes 500 MB, or if a save takes a second.
"""

import os
import socket
import sys
import tempfile
import threading
import time
import zipfile
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

import django
import psutil

from benchmarks.reading import word_file
from documents.limits import MEGABYTE

FILES, MEGABYTES_EACH = 120, 4
MOST_MEGABYTES, MOST_SECONDS = 500, 1
READ = (
    "import django; django.setup(); from grading.jobs.kinds import KINDS;"
    "from grading.queue.runner import run_next; run_next(KINDS, ['reading'])"
)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        apart = {"SOURCEMARK_DATA_DIR": folder, "DATABASE_URL": "", "REDIS_URL": ""}
        os.environ.update(apart, DJANGO_SETTINGS_MODULE="sourcemark.settings")
        django.setup()
        assignment, token = make_assignment()
        body = write_request(Path(folder, "request"), assignment.classroom)
        saves: list[float] = []
        done = threading.Event()
        saver = threading.Thread(target=keep_saving, args=[assignment, saves, done])
        saver.start()
        try:
            web = upload(body, f"assignments/{assignment.pk}/uploads/", token)
            reader = peak_megabytes(psutil.Popen([sys.executable, "-c", READ]))
        finally:
            done.set()
            saver.join()
        read = assignment.submissions.count()
    print(f"{read} of {FILES} essays read from {FILES * MEGABYTES_EACH} MB")
    print(f"Peak MB: web {web:.0f}, reader {reader:.0f}")
    print(f"Slowest of {len(saves)} saves: {max(saves):.2f} s")
    return int(read < FILES or max(web, reader) >= MOST_MEGABYTES or max(saves) >= MOST_SECONDS)


def make_assignment() -> tuple[Any, str]:
    from django.core.management import call_command

    from accounts.models import User
    from accounts.tokens import create_token
    from assignments.prompts import PromptSpec, create_prompt
    from assignments.rubrics.criteria import CriterionSpec
    from grading.setup.assigning import assign

    call_command("migrate", verbosity=0, skip_checks=True)
    teacher = User.objects.create(username="teacher", role="teacher")
    spec = PromptSpec("Essay", "Write.", criteria=(CriterionSpec("Score", 0, 4),))
    classroom, prompt = teacher.classrooms.create(name="A"), create_prompt(owner=teacher, spec=spec)
    assignment = assign(classroom=classroom, prompt=prompt, by=teacher, student_drafts=1)
    return assignment, create_token(user=teacher, name="Benchmark")


def write_request(path: Path, classroom: Any) -> Path:
    """A form that holds a zip of Word files, each as large as if it had a photo in it."""
    essay, download = path.with_suffix(".docx"), path.with_suffix(".zip")
    with zipfile.ZipFile(download, "w") as archive:
        for number in range(FILES):
            student = classroom.students.create(name=f"Ana {number}", email=f"{number}@a.example")
            essay.write_bytes(word_file(student.name))
            with zipfile.ZipFile(essay, "a") as package:
                package.writestr("word/media/1.bin", os.urandom(MEGABYTES_EACH * MEGABYTE))
            archive.write(essay, f"{student.email}.docx")
    with path.open("wb") as body, download.open("rb") as zipped:
        body.write(b'--edge-of-form\r\nContent-Disposition: form-data; name="files"; ')
        body.write(b'filename="all.zip"\r\n\r\n')
        body.writelines(iter(lambda: zipped.read(MEGABYTE), b""))
        body.write(b"\r\n--edge-of-form--\r\n")
    return path


def keep_saving(assignment: Any, saves: list[float], done: threading.Event) -> None:
    """The write that a student's autosave makes."""
    from django.db import transaction

    drafts = assignment.classroom.students.first().working_drafts
    while not done.wait(0.2):
        started = time.perf_counter()
        with transaction.atomic():
            drafts.update_or_create(assignment=assignment, defaults={"text": str(started)})
        saves.append(time.perf_counter() - started)


def upload(body: Path, route: str, token: str) -> float:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    web = psutil.Popen([sys.executable, "-m", "sourcemark", "web", "--port", str(port)])
    headers = {
        "Authorization": f"Bearer {token}",
        "Content-Type": "multipart/form-data; boundary=edge-of-form",
        "Content-Length": str(body.stat().st_size),
    }

    def send() -> None:
        try:
            while not any(each.status == "LISTEN" for each in web.net_connections()):
                time.sleep(0.2)
            with body.open("rb") as stream:
                urlopen(Request(f"http://127.0.0.1:{port}/api/v1/{route}", stream, headers)).close()
        finally:
            web.terminate()

    threading.Thread(target=send).start()
    return peak_megabytes(web)


def peak_megabytes(process: psutil.Popen) -> float:
    """The most memory that a process and its children held together, until it ends."""
    peak = 0
    while process.poll() is None:
        try:
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.02)
    return peak / MEGABYTE


if __name__ == "__main__":
    sys.exit(main())
