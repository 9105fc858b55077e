"""`sourcemark doctor`: checks the installation, and says what to do about each problem."""

import argparse
import shutil
from collections.abc import Iterator
from uuid import uuid4

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import Error as DatabaseError
from django.db import connection

from accounts.models import Role, User
from assignments.files import read_file
from assignments.models import StoredFile
from assignments.storage import disk_problem
from grading.models import Job
from grading.queue import claiming
from grading.queue.leases import live_workers
from sourcemark import __version__
from sourcemark.install.model_cache import models_on_disk
from sourcemark.install.schema import applied_migrations, from_a_later_release, pending_migrations
from sourcemark.processes import heartbeat, status

OK, NOTE, PROBLEM = "ok", "note", "PROBLEM"
Finding = tuple[str, str]


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="sourcemark doctor", description=__doc__)
    parser.add_argument(
        "--alive", action="store_true", help="only: is a worker or scheduler alive on this host?"
    )
    if parser.parse_args(arguments).alive:
        return int(not heartbeat.alive_on_this_host())
    print(f"Sourcemark {__version__}")
    levels = set()
    for check in (_settings, _disk, _models, _object_store, _database):
        for level, message in check():
            print(f"{level:<9}{message}", flush=True)
            levels.add(level)
    return int(PROBLEM in levels)


def _settings() -> Iterator[Finding]:
    if settings.DEBUG:
        yield PROBLEM, "SOURCEMARK_DEBUG is on, so error pages show private data. Turn it off."
    if len(settings.SECRET_KEY) < 50:
        yield PROBLEM, "SOURCEMARK_SECRET_KEY is short. Use 50 or more random characters."
    if settings.BEHIND_PROXY:
        yield OK, f"Served at {settings.PUBLIC_URL}."
    else:
        yield NOTE, "SOURCEMARK_URL is not an https address. Set one before using a network."


def _disk() -> Iterator[Finding]:
    if problem := disk_problem():
        yield PROBLEM, f"The disk that holds the database {problem}, so nothing can be saved."
        return
    free = shutil.disk_usage(settings.DATA_DIR).free / 1e9
    yield (
        OK if free > 1 else PROBLEM,
        f"The data folder {settings.DATA_DIR} has {free:.1f} GB free.",
    )


def _models() -> Iterator[Finding]:
    for name, present in models_on_disk().items():
        if present:
            yield OK, f"The model {name} is on this computer."
        else:
            yield NOTE, f"The model {name} is not on this computer. Run: sourcemark fetch-models"


def _object_store() -> Iterator[Finding]:
    if not settings.S3_BUCKET:
        return
    try:
        name = default_storage.save(f"doctor-{uuid4()}", ContentFile(b"test"))
        default_storage.open(name).read()
        default_storage.delete(name)
    except Exception as error:  # the client's network, key and bucket errors share no base
        yield PROBLEM, f"The bucket {settings.S3_BUCKET} cannot be used: {error}"
    else:
        yield OK, f"The bucket {settings.S3_BUCKET} can be written, read and deleted from."


def _database() -> Iterator[Finding]:
    try:
        applied = applied_migrations()
        if from_a_later_release(applied):
            yield PROBLEM, "A later release of Sourcemark made the database. Upgrade this copy."
        elif pending_migrations():
            yield PROBLEM, "The database is new or out of date. Run: sourcemark migrate"
        else:
            yield OK, f"The {connection.display_name} database is up to date."
            yield from _encoding()
            yield from _stored_files()
            yield from _contents()
    except DatabaseError as error:
        yield PROBLEM, f"The database cannot be used: {' '.join(str(error).split())}"


def _encoding() -> Iterator[Finding]:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SHOW server_encoding")
            if (encoding := cursor.fetchone()[0]) != "UTF8":
                yield PROBLEM, f"The database is in {encoding}, and essays need UTF8."


def _stored_files() -> Iterator[Finding]:
    """Reads one stored file, since a bucket that works may still be the wrong one."""
    if file := StoredFile.objects.filter(data=None).order_by("pk").first():
        try:
            read_file(file)
        except FileNotFoundError:
            yield PROBLEM, f"File {file.pk} is not in {settings.S3_BUCKET}. Is that the bucket?"
        except Exception as error:  # as for the bucket itself
            yield PROBLEM, f"File {file.pk} cannot be read. {error}"


def _contents() -> Iterator[Finding]:
    if not User.objects.filter(role=Role.ADMIN, is_active=True).exists():
        yield NOTE, "There is no admin yet. Run: sourcemark setup-link"
    if failed := Job.objects.filter(state=claiming.FAILED).count():
        yield NOTE, f"Failed jobs: {failed}. An admin can retry them on the System tab."
    if disk_problem():
        return  # reported above, and no worker can report in meanwhile
    workers = list(live_workers())
    if not workers and not settings.REDIS_URL:
        yield NOTE, "Sourcemark is not running. Start it: sourcemark serve"
    elif found := status.problems(workers):
        yield from ((PROBLEM, message) for message in found)
    else:
        yield OK, "The broker, the scheduler and a worker for every queue are running."
