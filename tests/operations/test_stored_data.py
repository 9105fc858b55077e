"""What each release stored must open in this one. `make_stored_data` adds a release."""

import io
import json
import zipfile
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.urls import reverse

from accounts.codes import student_for
from accounts.models import User
from accounts.tokens import user_for_token
from assignments.access import sections_of
from assignments.files import read_file
from assignments.models import Assignment, StoredFile
from assignments.rubrics.saved import criteria_of
from grading.intake.roster_match import Roll
from grading.models import Job, Reply, Tick, TrainedScorer
from grading.review.state import markings, released_feedback
from grading.review.status import Status
from lti.keys import loaded
from lti.models import ToolKey
from sourcemark import __version__
from sourcemark.backups import restoring
from sourcemark.commands.migrate import migrate
from sourcemark.install.schema import in_order
from sourcemark.privacy.retention import retention_months
from tests import making
from tests.operations.make_stored_data import STORED
from tests.operations.sample_school import ANA, WEIGHTS
from tests.processes import laptop, sourcemark

pytestmark = pytest.mark.django_db(transaction=True)


def restored(backup):
    restoring.restore(source=backup)


def upgraded_in_place(backup):
    """Commits the tables as the backup's release had them, then runs `sourcemark migrate`."""
    with (
        zipfile.ZipFile(backup) as archive,
        connection.constraint_checks_disabled(),
        transaction.atomic(),
    ):
        manifest = restoring._manifest(archive)
        restoring._clear(replace=True)
        restoring._migrate(in_order(manifest.migrations))
        restoring._load(archive, manifest)
    migrate()


def its_backup(release, scratch):
    restored(io.BytesIO((release / "backup.zip").read_bytes()))


def its_data_folder(release, scratch):
    with zipfile.ZipFile(release / "data-folder.zip") as archive:
        archive.extractall(scratch)
    sourcemark("migrate", **laptop(scratch))
    restored(io.BytesIO(sourcemark("backup", "-", **laptop(scratch))[0]))


def its_postgresql_database(release, scratch):
    upgraded_in_place(release / "backup.zip")


ON_POSTGRESQL = [
    pytest.mark.services,
    pytest.mark.skipif(connection.vendor != "postgresql", reason="needs .ci/with-services"),
]


def test_this_release_has_left_its_data():
    assert (STORED / __version__ / "backup.zip").exists()


@pytest.mark.parametrize(
    "opened",
    [
        pytest.param(its_backup, marks=pytest.mark.services),
        its_data_folder,
        pytest.param(its_postgresql_database, marks=ON_POSTGRESQL),
    ],
)
@pytest.mark.parametrize("release", sorted(STORED.glob("*.*")), ids=lambda path: path.name)
def test_a_release_s_data_means_what_it_meant(release, opened, tmp_path, client, settings):
    opened(release, tmp_path)
    check_nothing_is_missing(release)
    check_sample_school(release, client, settings)
    if release.name != "0.1.0":
        check_second_school(client)


def check_nothing_is_missing(release):
    tables = {model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}
    with zipfile.ZipFile(release / "backup.zip") as backup:
        rows = json.loads(backup.read("manifest.json"))["rows"]
        assert [name for name in rows if tables[name]._base_manager.count() < rows[name]] == []
        for member in [name for name in backup.namelist() if name.startswith("files/")]:
            assert read_file(StoredFile.objects.get(pk=Path(member).name)) == backup.read(member)


def check_sample_school(release, client, settings):
    assignment = Assignment.objects.get(teacher__username="teacher")
    ana, ben, chloe = markings(assignment)
    assert [str(one.submission.student) for one in (ana, ben, chloe)] == [
        "Ana Rivera",
        "Ben O'Neil",
        "Chloé Zhang",
    ]
    assert chloe.submission.student.sort_name == "chloe0zhang"
    assert (ana.status, ben.status, chloe.status) == (
        Status.RELEASED,
        Status.CONFIRMED,
        Status.WAITING,
    )

    assert ana.release.outdated  # her waiver came after it
    given = released_feedback(ana.release)
    assert (given.text, given.comment) == (ANA, "Well argued, Ana.")
    assert [(level.name, level.score) for level in given.levels] == [("Use of evidence", 4)]
    assert [ANA[span.start : span.end] for span in given.evidence] == ["That matters to everyone."]
    assert given.evidence[0].quote == "Their dams slowed the river and cut floods by a third."
    assert (ana.edits.comment, len(ana.waived)) == ("Well argued, Ana.", 1)
    assert read_file(ana.submission.original) == ANA.encode()
    assert [(score.value, score.suggested) for score in ben.scores.values()] == [(2, 3)]
    assert [one.answered for one in ben.assessment.findings(making.ESSAY).answers] == [True, False]
    assert [one.text for one in chloe.submission.revisions.all()] == [
        "Bevers are good.",
        "Beavers are good.",
    ]
    scorer = TrainedScorer.objects.get(teacher__username="teacher", active=True, qwk=0.75)
    assert (read_file(scorer.weights), scorer.learnt_from.count()) == (WEIGHTS, 2)
    assert retention_months() == 240

    sign_ins = json.loads((release / "sign-ins.json").read_text())
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    teacher = User.objects.get(username="teacher")
    assert teacher.check_password(making.PASSWORD)
    assert user_for_token(sign_ins["token"]) == teacher
    client.force_login(student_for(sign_ins["code"]).user)
    assert "Well argued" in client.get(reverse("my-assignment", args=[assignment.pk])).text
    client.force_login(teacher)
    for one in (ana, ben, chloe):
        assert client.get(reverse("review", args=[one.submission.pk])).status_code == 200


def check_second_school(client):
    teacher = User.objects.get(username="colleague")
    assignment = teacher.assignments.get(classroom__name="7A")
    version = assignment.version
    assert [str(one.classroom) for one in sections_of(teacher, assignment)] == ["7A", "7C"]
    assert (assignment.classroom.level, assignment.language_marks) == ("simple", "hints")
    assert assignment.edited_by == {"student_drafts": teacher.pk}
    assert (version.prompt.edited_by, version.writing) == (teacher, "paragraph")
    assert [one.kind for one in version.requirement_list] == ["content", "teacher"]
    assert [(one.trait, one.description) for one in version.rubric] == [
        ("evidence", "From the text"),
        ("", ""),
    ]
    details, neatness = criteria_of(teacher.rubrics.get(name="Explaining", shared=True))
    assert (details.weight, neatness.levels) == (2, ((1, "Untidy"), (3, "Tidy")))
    assert version.prompt.scorers.get().examples == 100
    assert assignment.uploads.get().unread.get().rest.exists()

    dev, elif_ = markings(assignment)
    student, text = dev.submission.student, dev.submission.text
    found, given = dev.assessment.findings(text), released_feedback(dev.release)
    assert found.evidence and found.elements and found.features.vector
    assert "becuase" in [text[mark.start : mark.end] for mark in found.language]
    assert (given.comment, str(given.total)) == ("Clear, Dev.", "83.33 of 100")
    assert given.of("criterion")[0].text == "Add the council."
    assert given.requirements[1].met == "met"
    ticked = Tick.objects.get(student=student).key
    assert [step.text for step in given.steps if step.key == ticked] == ["Name the island."]
    reply = Reply.objects.get(student=student)
    assert (reply.key, reply.text) == (given.notes[0].key, "Boxes and lamps.")
    [note], page = elif_.edits.annotations, elif_.submission.pages.get()
    assert (note.text, str(note.pin)) == ("Say how.", f"{page.pk}:250:750")
    assert elif_.submission.warnings == ["Some hidden text was left out."]
    assert not elif_.submission.student.language_marks

    assert Roll(assignment).moodle_number(student.pk) == "7731"
    assert student.user.identities.get().subject == "54"
    course = assignment.activity.course
    assert (course.platform.deployments, course.newcomers.get().name) == (["1"], "Elif Demir")
    assert assignment.activity.grades.get(state="sent").points == pytest.approx(83.33, abs=0.01)
    assert loaded(ToolKey.objects.get().private_pem).key_size == 2048

    client.force_login(student.user)
    assert "Boxes and lamps." in client.get(reverse("my-assignment", args=[assignment.pk])).text
    picture = client.get(reverse("prompt-picture", args=[version.pictures.get().key]))
    assert picture["Content-Type"] == "image/jpeg"
    client.force_login(teacher)
    for one in (dev, elif_):
        assert client.get(reverse("review", args=[one.submission.pk])).status_code == 200


def with_changes(backup, changes):
    """A copy of a backup. `changes` gives new values by table, then by the row's id."""
    copy = io.BytesIO()
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(copy, "w") as new:
        for member in old.namelist():
            data = old.read(member)
            if values := changes.get(Path(member).stem):
                rows = map(json.loads, data.splitlines())
                data = "".join(json.dumps(row | values.get(row["id"], {})) + "\n" for row in rows)
            new.writestr(member, data)
    return copy


@pytest.mark.parametrize("opened", [restored, pytest.param(upgraded_in_place, marks=ON_POSTGRESQL)])
def test_the_first_release_s_moodle_numbers_and_scans_are_carried_over(opened):
    """Ana's number came with her scanned essay, Ben's from a worksheet, and Chloé has none."""
    changes = {
        "assignments_submission": {1: {"moodle_id": "7731"}, 2: {"moodle_id": "7732"}},
        "assignments_revision": {1: {"ocr": True}},
        "grading_uploaditem": {1: {"stored_hint": {"lms": "moodle", "lms_id": "7731"}}},
    }
    opened(with_changes(STORED / "0.1.0" / "backup.zip", changes))
    assignment = Assignment.objects.get()
    roll = Roll(assignment)
    assert [roll.moodle_number(key) for key in roll.students] == ["7731", "7732", ""]
    kept = assignment.moodle_numbers.values_list("student__name", "from_worksheet")
    assert list(kept) == [("Ben O'Neil", True)]
    assert [job.subject for job in Job.objects.filter(kind="pages")] == [1]
