"""Exporting and erasing a student, and the retention period."""

import io
import json
import os
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest
from django.conf import settings
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts.models import Classroom, Student, User
from assignments.files import store_file
from assignments.models import Assignment, StoredFile, Submission
from grading.models import Job, Score, TrainedScorer, Trial, Upload, Worker
from grading.setup.prompt_editor.previews import start_trial
from grading.students.reassign import move_student, remove_student
from grading.submissions.services import delete_submission
from sourcemark.backups.upgrades import save_upgrade_backup
from sourcemark.models import Retention
from sourcemark.privacy.erasure import erase_student
from sourcemark.privacy.retention import cutoff_for, retention_months, set_retention, why_held
from sourcemark.privacy.unmatched_uploads import UnmatchedUploads, unmatched_uploads_of
from sourcemark.processes.housekeeping import tidy
from tests import making
from tests.operations.sample_school import ANA
from tests.operations.tables import contents
from tests.sending import docx, essay, send, table, zipped

pytestmark = pytest.mark.services

LONG_AGO = timezone.now() - timedelta(days=400)


@pytest.fixture
def ana(school):
    return Student.objects.get(name="Ana Rivera")


def tables_that_mention(*words):
    return [name for name, rows in contents().items() if any(w in str(rows) for w in words)]


def test_the_export_holds_all_of_the_students_records_and_nobody_elses(school, ana, client):
    client.force_login(school.teacher)
    response = client.get(reverse("student-export", args=[ana.pk]))
    assert response["Content-Disposition"] == f'attachment; filename="student-{ana.pk}.zip"'
    with zipfile.ZipFile(io.BytesIO(response.getvalue())) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    submission = ana.submissions.get()
    stem = f"essays/{school.pk}-beavers/draft-1-{submission.pk}"
    assert (
        members[f"{stem}.txt"] == members[f"files/{submission.original_id}-ana-rivera.txt"] == ANA
    )
    assert "Well argued, Ana." in members[f"{stem}-feedback.txt"]
    records = json.loads(members["records.json"])
    assert [score["value"] for score in records["grading.Score"]] == [4]
    assert records["assignments.WorkingDraft"][0]["text"] == "Zéphyr has second thoughts."
    for secret in ("Ben", "Chloé", ana.code_digest, ana.user.password):
        assert secret not in "".join(members.values())


def test_erasing_leaves_no_trace_in_any_table_and_spares_classmates(school, ana, client):
    send(
        school,
        {
            "class.zip": zipped(
                {"Ana Rivera.docx": docx(essay("Zéphyr")), "Ben O'Neil.txt": essay(2)}
            ),
            "class.csv": table(("name", "essay"), ("Ana Rivera", essay("Zéphyr again"))),
            "Ana Rivera.odt": b"damaged",
        },
    )
    Client().force_login(ana.user)
    client.force_login(school.teacher)
    theirs = list(ana.submissions.values_list("pk", flat=True))
    others = list(Submission.objects.exclude(student=ana))
    assert len(tables_that_mention("Rivera", "Zéphyr")) > 6

    url = reverse("student-erase", args=[ana.pk])
    assert "1 trained scorer" in client.get(url).text
    client.post(url)
    assert Student.objects.filter(pk=ana.pk).exists()
    assert client.post(url, {"sure": "on"}).url == reverse("roster", args=[ana.classroom_id])

    assert tables_that_mention("Rivera", "Zéphyr", "Ana.", ana.user.username) == []
    assert Session.objects.count() == 1
    assert not TrainedScorer.objects.exists()
    assert [file.name for file in StoredFile.objects.all()] == ["Ben O'Neil.txt"]
    assert not Job.objects.filter(kind="assess", subject__in=theirs).exists()
    assert list(Submission.objects.all()) == others
    assert Score.objects.get().value == 2
    assert school.jobs.filter(kind="refresh").exists()


def test_erasure_reaches_upgrade_backups_and_workers(ana, django_capture_on_commit_callbacks):
    backup = save_upgrade_backup()
    Worker.objects.create(name="grader", lanes=["grading"], seen_at=timezone.now())
    with django_capture_on_commit_callbacks(execute=True):
        erase_student(student=ana)
    assert not backup.exists()
    assert Worker.objects.get().restart_at <= timezone.now()


def test_work_from_a_former_class_is_erased_too(school, ana):
    ana.classroom = making.make_class(making.make_user("next"), names=())
    ana.save()
    erase_student(student=ana)
    assert tables_that_mention("Rivera", "Zéphyr") == []


def test_files_that_await_a_student_go_if_theirs_or_if_ticked(assignment, owner_client):
    names = ["Noor Haddad.txt", "Noor Haddad.pdf", "Nur Haddad.txt", "Sami Haddad.txt", "scan.txt"]
    files = {name: essay(number) for number, name in enumerate(names)}
    items = send(assignment, files | {"Noor Haddad.pdf": b"%PDF-1.4 broken"}).items
    noor = assignment.classroom.students.create(name="Noor Haddad")

    url = reverse("student-export", args=[noor.pk])
    assert "Nur Haddad.txt" in owner_client.get(url).text
    ticked = items.filter(name__in=["Nur Haddad.txt", "scan.txt"])  # the last is never offered
    export = owner_client.post(url, {"also": [item.pk for item in ticked]})
    with zipfile.ZipFile(io.BytesIO(export.getvalue())) as archive:
        records = archive.read("records.json").decode()
    assert [essay(number) in records for number in (0, 2, 3, 4)] == [True, True, False, False]

    url = reverse("student-erase", args=[noor.pk])
    page = owner_client.get(url)
    assert [item.name for item in page.context["unmatched"].perhaps] == names[2:4]
    assert "2 uploaded files in their name" in page.text and "1 other uploaded file" in page.text
    owner_client.post(url, {"sure": "on", "also": [item.pk for item in ticked]})
    assert [item.name for item in items.all()] == names[3:]
    assert tables_that_mention("Noor", "Nur ", essay(0), essay(2)) == []


def test_a_file_is_only_perhaps_theirs_after_a_namesake_has_left(assignment, students, teacher):
    namesake = assignment.classroom.students.create(name=students[0].name)
    item = send(assignment, {"Ana Rivera.txt": essay(1)}).items.get()
    move_student(student=namesake, to=making.make_class(teacher, names=()))
    assert unmatched_uploads_of(students[0]) == UnmatchedUploads(perhaps=[item])


def test_deleting_an_essay_deletes_the_scorer_that_learnt_from_it(school, ana):
    delete_submission(submission=ana.submissions.get())
    assert not TrainedScorer.objects.exists()


@pytest.mark.parametrize("route", ["student-export", "student-erase"])
def test_only_their_teacher_or_an_admin_may(ana, client, outsider, admin, route):
    url = reverse(route, args=[ana.pk])
    for user, status in ((outsider, 404), (ana.user, 403), (admin, 200)):
        client.force_login(user)
        assert client.get(url).status_code == status


def test_a_new_teacher_can_neither_read_nor_erase_the_last_ones_marking(ana, client, outsider):
    move_student(student=ana, to=making.make_class(outsider, names=()))
    client.force_login(outsider)
    export, erase = (reverse(route, args=[ana.pk]) for route in ("student-export", "student-erase"))
    for page in (client.get(export, follow=True), client.post(erase, {"sure": "on"}, follow=True)):
        assert "only an admin can export or erase" in page.text
    assert ana.submissions.exists()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL's files are its own.")
@pytest.mark.django_db(transaction=True)
def test_erasure_leaves_nothing_in_sqlites_files(ana):
    def on_disk():
        database = Path(connection.settings_dict["NAME"])
        files = database.parent.glob(f"{database.name}*")
        return any(b"Quarrington" in file.read_bytes() for file in files)

    Student.objects.filter(pk=ana.pk).update(name="Zebulon Quarrington")
    assert on_disk()
    erase_student(student=ana)
    assert not on_disk()


def test_an_admin_finds_a_student_and_erases_them(ana, as_admin):
    url = reverse("student-erase", args=[ana.pk])
    assert url not in as_admin.get(reverse("data")).text
    page = as_admin.post(reverse("data"), {"search": "rivera  ana\0"}).text
    assert url in page
    assert "Ben" not in page
    assert as_admin.post(url, {"sure": "on"}).url == reverse("data")
    assert "No student matches" in as_admin.post(reverse("data"), {"search": "Rivera"}).text


@pytest.mark.parametrize(
    "typed", ["élodie", "ELODIE", "O’Neil, E\u0301lodie", "oneil", "eo@school", "S-104"]
)
def test_a_student_is_found_however_the_name_is_typed(classroom, as_admin, typed):
    elodie = classroom.students.create(name="Élodie O'Neil", email="eo@school.org", sis_id="S-104")
    found = as_admin.post(reverse("data"), {"search": typed}).context["students"]
    assert elodie in found
    assert "Ana Rivera" not in map(str, found)


@pytest.mark.parametrize("clock", [[730], [730, 730], [-730, 0]], ids=str)
def test_a_clock_that_jumps_deletes_nothing_until_an_admin_agrees(school, monkeypatch, clock):
    set_retention(months=12)
    today = timezone.now()
    for days in clock:
        monkeypatch.setattr(timezone, "now", lambda days=days: today + timedelta(days=days))
        if days < 0:
            Assignment.objects.update(created_at=timezone.now())
            Submission.objects.update(created_at=timezone.now())
        tidy()
        assert Submission.objects.count() == 3
    as_admin = Client()
    as_admin.force_login(User.objects.get(username="head"))
    for page in ("data", "system"):
        assert "Retention is on hold" in as_admin.get(reverse(page)).text
    assert "3 essays are" in as_admin.post(reverse("retention"), {"months": 12}).text
    as_admin.post(reverse("retention"), {"months": 12, "confirmed": 12})
    tidy()
    assert not Submission.objects.exists()


def test_a_hold_on_unsent_drafts_alone_is_confirmed_too(school, as_admin):
    school.working_drafts.update(saved_at=LONG_AGO)
    Retention.objects.update(months=12, checked_at=LONG_AGO)
    assert "unsent drafts" in as_admin.post(reverse("retention"), {"months": 12}).text
    assert why_held()


@pytest.mark.parametrize(("due", "held"), [(50, False), (51, True)])
def test_unusually_many_essays_wait_for_an_admin(assignment, monkeypatch, due, held):
    set_retention(months=12)
    Submission.objects.bulk_create(Submission(assignment=assignment) for _ in range(due))
    Assignment.objects.update(created_at=LONG_AGO)
    Submission.objects.update(created_at=cutoff_for(12) + timedelta(hours=1))
    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    tidy()
    assert Submission.objects.count() == (due if held else 0)
    assert ("unusually many" in why_held()) == held


def test_a_period_that_would_delete_work_is_confirmed_first(ana, as_admin):
    ana.submissions.update(created_at=LONG_AGO)
    url = reverse("retention")
    assert "1 essay is" in as_admin.post(url, {"months": 12}).text
    assert "greater than or equal to 1" in as_admin.post(url, {"months": 0}).text
    assert retention_months() == 240
    as_admin.post(url, {"months": 12, "confirmed": 12})
    assert retention_months() == 12
    as_admin.post(url, {"months": ""})
    assert retention_months() is None


def test_retention_deletes_old_work_only(school, ana):
    for model in (Classroom, Assignment, Upload):
        model.objects.update(created_at=LONG_AGO)
    ana.submissions.update(created_at=LONG_AGO)
    later = making.make_assessed(school, ana, "A second draft.")
    assert not later.counts
    for months in (None, 14):
        set_retention(months=months)
        tidy()
        assert Submission.objects.count() == 4

    set_retention(months=12)
    tidy()
    assert list(ana.submissions.filter(counts=True)) == [later]
    assert Submission.objects.count() == 3
    assert tables_that_mention("Rivera", "🐈") == ["admin.LogEntry", "accounts.Student"]
    assert not TrainedScorer.objects.exists()


def test_an_archived_class_goes_once_it_has_no_work_left(school):
    in_use = making.make_class(school.teacher, ["Dev Patel"])
    for model in (Classroom, Assignment, Upload):
        model.objects.update(created_at=LONG_AGO)
    Classroom.objects.exclude(pk=in_use.pk).update(archived=True)
    set_retention(months=12)
    tidy()
    assert Student.objects.count() == 4

    Submission.objects.update(created_at=LONG_AGO)
    school.working_drafts.update(saved_at=LONG_AGO)
    tidy()
    assert list(Classroom.objects.all()) == [in_use]
    assert [student.name for student in Student.objects.all()] == ["Dev Patel"]
    assert not User.objects.filter(role="student").exists()


@pytest.mark.parametrize("recent", ["upload", "typing", None])
def test_an_archived_class_stays_for_recent_work_of_any_kind(assignment, as_admin, recent):
    Classroom.objects.update(archived=True, created_at=LONG_AGO)
    Assignment.objects.update(created_at=LONG_AGO)
    if recent == "upload":
        send(assignment, {"nameless.txt": essay(1)})
    elif recent:
        assignment.working_drafts.create(student=Student.objects.first(), text="Beavers")
    page = as_admin.post(reverse("retention"), {"months": 12}, follow=True).text
    assert ("1 archived class has" in page) == (not recent)
    set_retention(months=12)
    tidy()
    assert Student.objects.count() == (3 if recent else 0)


def test_housekeeping_deletes_old_samples_and_the_names_of_removed_students(students, admin):
    LogEntry.objects.log_actions(admin.pk, students[:2], CHANGE)
    remove_student(student=students[0])
    start_trial(owner=admin, spec=making.SPEC, essay="By Zebulon.")
    Trial.objects.update(created_at=LONG_AGO)
    tidy()
    assert tables_that_mention("Zebulon", "Rivera") == []
    assert LogEntry.objects.get().object_repr == students[1].name


def test_housekeeping_deletes_only_what_has_expired(school):
    kept = set(StoredFile.objects.all())
    store_file(name="unused", data=b"")
    StoredFile.objects.update(created_at=LONG_AGO)
    kept.add(store_file(name="about to be used", data=b""))
    folder = settings.DATA_DIR / "before-upgrades"
    folder.mkdir(exist_ok=True)
    for name, when in (("old", LONG_AGO), ("new", timezone.now() + timedelta(days=1))):
        Session.objects.create(session_key=name, expire_date=when)
        Worker.objects.create(name=name, lanes=[], seen_at=when)
        (folder / f"sourcemark-{name}.zip").touch()
        os.utime(folder / f"sourcemark-{name}.zip", (when.timestamp(),) * 2)
    tidy()
    assert set(StoredFile.objects.all()) == kept
    assert (Session.objects.get().pk, Worker.objects.get().name) == ("new", "new")
    assert [path.name for path in folder.iterdir()] == ["sourcemark-new.zip"]
