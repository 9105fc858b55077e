"""What each release stored must open in this one. `make_stored_data` adds a release."""

import io
import json
import zipfile
from pathlib import Path

import pytest
from django.db import connection, transaction
from django.urls import reverse

from accounts.codes import student_for
from accounts.models import User
from accounts.tokens import user_for_token
from assignments.files import read_file
from assignments.models import Assignment
from grading.intake.roster_match import Roll
from grading.models import Job, TrainedScorer
from grading.review.state import markings, released_feedback
from grading.review.status import Status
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
    assignment = Assignment.objects.get()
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
    scorer = TrainedScorer.objects.get(active=True, qwk=0.75)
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
