import io
import json
import os
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from threading import Thread

import pytest
from django.db import connection
from django.urls import reverse

from accounts.errors import Refused
from accounts.models import Classroom, User
from assignments.files import store_file
from assignments.models import StoredFile
from sourcemark.backups.restoring import restore
from sourcemark.backups.writing import backup_chunks
from tests import making
from tests.operations.tables import contents
from tests.processes import ROOT, environment, laptop, sourcemark

pytestmark = pytest.mark.django_db(transaction=True)


def backup():
    return b"".join(backup_chunks())


def load(data, replace=True):
    return restore(source=io.BytesIO(data), replace=replace)


def altered(data, member, change):
    """`change` gets the member's bytes, and returns others or None to leave it out."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            content = change(old.read(name)) if name.startswith(member) else old.read(name)
            if content is not None:
                new.writestr(name, content)
    return result.getvalue()


@pytest.mark.services
def test_everything_survives_a_trip_to_a_laptop_and_back(school, tmp_path):
    """Under .ci/with-services this is PostgreSQL to SQLite, then SQLite to PostgreSQL."""
    before, settings = contents(), laptop(tmp_path / "laptop")
    sourcemark("restore", "-", stdin=backup(), **settings)
    printed, _ = sourcemark("backup", tmp_path, **settings)
    [file] = tmp_path.glob("sourcemark-*.zip")
    assert printed.decode().strip() == str(file)
    assert os.name == "nt" or file.stat().st_mode & 0o077 == 0

    making.make_class(making.make_user("later"))
    load(file.read_bytes())
    assert contents() == before
    newcomer = school.classroom.students.create(name="New")
    assert newcomer.pk > max(row["id"] for row in before["accounts.Student"])


def test_a_database_in_use_is_only_replaced_when_asked(school):
    data = backup()
    making.make_user("later")
    with pytest.raises(Refused, match="--replace"):
        load(data, replace=False)
    assert User.objects.filter(username="later").exists()


@pytest.mark.services
def test_a_bad_archive_is_explained_and_changes_nothing(school):
    data = backup()
    making.make_user("later")
    before = contents()
    students = "tables/accounts_student."
    weights = zipfile.ZipFile(io.BytesIO(data)).infolist()[-2].header_offset + 60

    def manifest(**fields):
        return altered(data, "manifest", lambda old: json.dumps({**json.loads(old), **fields}))

    cases = [
        (b"", "not a Sourcemark backup"),
        (data[:-100], "cut short"),
        (altered(data, "manifest", lambda old: None), "not a Sourcemark backup"),
        (data[:weights] + bytes(8) + data[weights + 8 :], "damaged"),
        (altered(data, "files/", lambda old: None), "damaged"),
        (altered(data, students, lambda old: b""), "accounts_student should have 3 rows"),
        (altered(data, students, lambda old: old.replace(b'{"id":', b'{"id":99')), "does not fit"),
        (manifest(format=2, release="9.0"), "Sourcemark 9.0 made this backup"),
        (manifest(migrations=[["grading", "9999_later"]]), "Upgrade, then restore"),
    ]
    for archive, message in cases:
        with pytest.raises(Refused, match=message):
            load(archive)
    assert contents() == before


@pytest.mark.services
def test_a_backup_is_of_one_moment_and_holds_up_no_writer(school):
    noise = os.urandom(600_000).hex()  # fills a chunk before the files are reached
    school.teacher.saved_comments.create(text=noise)
    before, chunks = contents(), backup_chunks()
    first = next(chunks)

    def write():
        store_file(name="later", data=b"later")
        StoredFile.objects.update(data=b"changed")
        connection.close()

    writer = Thread(target=write)
    writer.start()
    writer.join(20)
    assert not writer.is_alive()
    load(first + b"".join(chunks))
    assert contents() == before


@pytest.mark.services
def test_an_admin_downloads_a_backup_without_sessions(school, as_admin):
    response = as_admin.post(reverse("backup"))
    assert response["Content-Disposition"].startswith('attachment; filename="sourcemark-')
    with zipfile.ZipFile(io.BytesIO(response.getvalue())) as archive:
        assert "Zéphyr" in archive.read("tables/assignments_revision.jsonl").decode()
        assert not [name for name in archive.namelist() if "session" in name]


def test_the_commands_name_a_bad_path(tmp_path):
    settings = laptop(tmp_path)
    assert "No such file" in sourcemark("restore", tmp_path / "none", status=1, **settings)[1]
    assert (
        "exists already" in sourcemark("backup", tmp_path / "secret-key", status=1, **settings)[1]
    )


def test_an_upgrade_backs_up_sqlite_first_and_a_later_release_restores_that(tmp_path):
    settings = laptop(tmp_path)
    earlier = [sys.executable, ROOT / "manage.py", "migrate", "accounts", "0001", "--skip-checks"]
    subprocess.run(earlier, env=environment(**settings), check=True, capture_output=True)
    with closing(sqlite3.connect(tmp_path / "sourcemark.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO accounts_classroom (name, archived, created_at)"
            " VALUES ('Last year', 0, '2020-01-01 09:00:00')"
        )
    assert "Backed up before upgrading" in sourcemark("migrate", **settings)[1]
    [file] = tmp_path.glob("before-upgrades/*.zip")

    manifest = load(file.read_bytes(), replace=False)
    assert "grading_job" not in manifest.rows
    classroom = Classroom.objects.get(name="Last year", created_at__year=2020)
    classroom.teachers.add(making.make_user("teacher"))
    assert making.make_assignment(classroom).jobs.exists()
