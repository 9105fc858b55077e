import csv
import io
from contextlib import suppress

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from accounts.errors import Refused
from grading.exports.lms.moodle import fill_worksheet
from grading.exports.lms.worksheet import read_worksheet
from grading.feedback.content import Edits
from grading.intake.roster_match import Roll
from grading.review.services import save_edits
from tests.making import confirm, make_assessed
from tests.sending import docx, send, table

ENGLISH = (
    "Identifier|Full name|Email address|Status|Grade|Maximum Grade|Grade can be changed|"
    "Last modified (submission)|Last modified (grade)|Feedback comments"
)
GERMAN = (
    "ID|Vollständiger Name|E-Mail-Adresse|Status|Bewertung|Bestwertung|Bewertung kann geändert "
    "werden|Zuletzt geändert (Abgabe)|Zuletzt geändert (Bewertung)|Feedback als Kommentar"
)
UNKNOWN = "Tunniste|Nimi|Osoite|Tila|Arvosana|Ylin|Saa muuttaa|Muokattu (a)|Muokattu (b)|Palaute"


def worksheet(header=ENGLISH, who="Participant ", most="20.00", names=None, first=7731, **options):
    rows = [
        [f"{who}{first + n}", name, "", "Submitted", "", most, "Yes", "-", "-", ""]
        for n, name in enumerate(names or ["Ana Rivera", "Ben O'Neil"])
    ]
    return table(header.split("|"), *rows, **options)


def filled_rows(assignment, data):
    filled = fill_worksheet(assignment=assignment, data=data)
    return list(csv.reader(io.StringIO(filled.data.decode("utf-8-sig"), newline="")))


@pytest.fixture(autouse=True)
def marked(submission, students, teacher):
    confirm(submission, 3)
    save_edits(submission=submission, by=teacher, edits=Edits(comment="Use <b> less."))
    make_assessed(submission.assignment, students[1])


@pytest.mark.parametrize(
    ("data", "grade"),
    [
        (worksheet(), "15.00"),
        (worksheet().decode().encode("utf-16"), "15.00"),
        (worksheet(GERMAN, "Teilnehmer/in", "10,00", delimiter=";"), "7,50"),
        (worksheet(UNKNOWN, "Osallistuja "), "15.00"),
    ],
    ids=["english", "utf-16", "german", "unknown language"],
)
def test_only_the_confirmed_grade_and_its_feedback_are_filled_in(assignment, data, grade):
    _, ana = filled_rows(assignment, data)
    assert (ana[4], ana[6:9]) == (grade, ["Yes", "-", "-"])
    assert ana[9].startswith("Use of evidence: 3 out of 4. Specific<br>")
    assert "Use &lt;b&gt; less." in ana[9]


def test_a_blind_worksheet_goes_by_participant_number(assignment, submission):
    send(assignment, {"Ana Rivera_2_assignsubmission_file/a.txt": submission.text})
    rows = [[f"Participant {n}", "Submitted", "4.00", "4.00"] for n in (1, 2)]
    data = table(["Identifier", "Status", "Grade", "Maximum Grade"], *rows)
    assert [row[2] for row in filled_rows(assignment, data)] == ["Grade", "3.00"]


def post(client, assignment, data, **more):
    url = reverse("grades-moodle", args=[assignment.pk])
    return client.post(url, {"worksheet": SimpleUploadedFile("w.csv", data), **more})


def test_a_student_with_no_one_row_is_named_before_the_file_is_given(assignment, owner_client):
    data = worksheet(names=["Ana Rivera", "Ana Rivera"])
    warning = post(owner_client, assignment, data, anyway="comments")
    assert "No single row matches Ana Rivera." in warning.text
    response = post(owner_client, assignment, data, anyway=warning.context["gaps"])
    assert response["Content-Disposition"].startswith("attachment")
    assert "15.00" not in response.text


def test_a_wrong_worksheet_never_locks_out_the_right_one(assignment, students, owner_client):
    def number():
        return Roll(assignment).moodle_number(students[0].pk)

    confirm(students[1].submissions.get())
    assert "No single row" in post(owner_client, assignment, worksheet(names=["Ana Rivera"])).text
    assert number() == ""
    for first in (100, 200):
        assert "15.00" in post(owner_client, assignment, worksheet(first=first)).text
        assert number() == str(first)


def test_another_assignments_worksheet_is_refused(assignment, submission):
    send(assignment, {"Ana Rivera_2_assignsubmission_file/a.txt": submission.text})
    with pytest.raises(Refused, match="another Moodle assignment"):
        fill_worksheet(assignment=assignment, data=worksheet())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a Moodle grading worksheet"),
        (docx("An essay."), "not a Moodle grading worksheet"),
        (table(["Student", "ID"], ["Ana Rivera", 4]), "not a Moodle grading worksheet"),
        (worksheet(most="Fail\nPass"), "graded in points"),
        (b"a" * 6 * 2**20, "up to 5 MB"),
    ],
    ids=["empty", "document", "other table", "scale", "large"],
)
def test_other_files_are_explained(assignment, data, message):
    with pytest.raises(Refused, match=message):
        fill_worksheet(assignment=assignment, data=data)


def test_columns_may_come_in_any_order(assignment):
    rows = [row[::-1] for row in csv.reader(io.StringIO(worksheet().decode()))]
    header, ana = filled_rows(assignment, table(*rows))
    assert dict(zip(header, ana, strict=True))["Grade"] == "15.00"
    assert ana[0].startswith("Use of evidence")


def test_a_spoilt_maximum_is_named(assignment):
    with pytest.raises(Refused, match="Participant 7731 is “#REF!”"):
        fill_worksheet(assignment=assignment, data=worksheet().replace(b"20.00", b"#REF!", 1))


@given(
    st.lists(st.lists(st.sampled_from(["", "P 1", "20", "Grade", "Max", "(a)", "x"]), max_size=5))
)
def test_any_table_is_read_or_refused(rows):
    with suppress(Refused):
        sheet = read_worksheet(table(*rows))
        assert sheet.grade != sheet.maximum
        assert sum(bool(sheet.hint(row)) for row in sheet.rows) > 0
