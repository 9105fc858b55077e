import csv
import io
from dataclasses import replace

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from assignments.rubrics.criteria import CriterionSpec
from grading.exports import grades
from grading.exports.cells import to_csv
from grading.feedback.content import Edits
from grading.review.services import confirm_scores, release, save_edits
from grading.students.reassign import move_student
from grading.submissions.services import Work, choose_draft, hand_in
from grading.web.filenames import safe_filename
from tests.making import SPEC, confirm, make_assessed, make_assignment, make_class
from tests.sending import send

FORMULA = '=HYPERLINK("x", "y")'


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def download(client, route, assignment, **query):
    return client.get(reverse(route, args=[assignment.pk]), query).content


@pytest.fixture
def marked(assignment, submission, students, teacher):
    """Ana is confirmed, Ben has only a suggestion, and Chloé has handed nothing in."""
    confirm(submission, 3)
    save_edits(submission=submission, by=teacher, edits=Edits(comment=FORMULA))
    make_assessed(assignment, students[1], suggested=2)
    return assignment


def test_the_csv_has_confirmed_scores_and_blanks(marked, owner_client):
    header, *rows = rows_of(download(owner_client, "grades-csv", marked))
    assert header[6:8] == ["Use of evidence (0–4)", "Grade (out of 100)"]
    assert [row[4:] for row in rows] == [
        ["Confirmed", "", "3", "75", "Met", "Missing", f"'{FORMULA}"],
        ["Not confirmed", *[""] * 6],
        ["Not handed in", *[""] * 6],
    ]


def test_the_workbook_has_numbers_as_numbers_and_formulas_as_text(marked, owner_client):
    sheet = load_workbook(io.BytesIO(download(owner_client, "grades-xlsx", marked))).active
    assert [(c.value, c.data_type) for c in (sheet["H2"], sheet["K2"])] == [
        (75, "n"),
        (FORMULA, "s"),
    ]
    assert (sheet["A4"].value, sheet["H3"].value, sheet["H4"].value) == ("Chloé Zhang", None, None)


def test_canvas_gets_the_teachers_own_grades(marked, students, owner_client):
    table = {"points": "20", "grade-0": "8", "grade-3": "17,5", "grade-4": "20"}
    owner_client.post(reverse("hand-back", args=[marked.pk]), table)
    marked.excusals.create(student=students[2])
    marked.classroom.students.filter(pk=students[0].pk).update(canvas_id="4821")
    assert rows_of(download(owner_client, "grades-canvas", marked, number="5512", points="10")) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Beavers (5512)"],
        ["Points Possible", "", "", "", "", "10"],
        ["Ana Rivera", "4821", "", "", "", "8.75"],
        ["Chloé Zhang", "", "", "", "", "EX"],
    ]


def test_canvas_is_given_nothing_until_its_points_are_known(marked, owner_client):
    assert b"how many points" in download(owner_client, "grades-canvas", marked)


def test_canvas_cannot_take_one_namesake_for_the_other(marked, owner_client):
    marked.classroom.students.create(name="Ana Rivera")
    rows = rows_of(download(owner_client, "grades-canvas", marked, points=4))
    assert rows[2:] == [["Ana Rivera (no. 1)", "", "", "", "", "3"]]


@pytest.mark.parametrize(("points", "worth"), [("200", 2), ("1,000", 10), ("12,5", 0.125)])
def test_the_grades_change_with_the_points(assignment, owner_client, points, worth):
    url = reverse("hand-back", args=[assignment.pk])
    owner_client.post(url, {"points": "100", "grade-3": "80"})
    owner_client.post(url, {"points": points, "grade-0": "0", "grade-3": "80", "grade-4": "100"})
    assignment.refresh_from_db()
    assert [grades.grade(assignment, score) for score in (3, 4)] == [80 * worth, 100 * worth]


def test_a_confirmed_zero_is_not_a_blank(assignment, submission, owner_client):
    confirm(submission, 0)
    assert rows_of(download(owner_client, "grades-canvas", assignment, points=4))[2][-1] == "0"


@pytest.mark.parametrize(
    ("top", "table", "score", "grade"),
    [(4, {}, 3.5, 87.5), (4, {0: 40, 3: 80, 4: 100}, 3.5, 90), (10, {}, 80, 80)],
)
def test_criteria_are_weighted_before_they_are_converted(
    classroom, students, teacher, top, table, score, grade
):
    criteria = (CriterionSpec("Evidence", 0, 4, weight=3), CriterionSpec("Style", 0, top))
    assignment = make_assignment(classroom, replace(SPEC, criteria=criteria))
    grades.set_conversion(assignment=assignment, points=100, grades=table)
    submission = make_assessed(assignment, students[0])
    evidence, style = (criterion.key for criterion in assignment.version.rubric)
    confirm_scores(submission=submission, by=teacher, scores={evidence: 4})
    assert grades.results(assignment)[0].score is None
    confirm_scores(submission=submission, by=teacher, scores={style: 2})
    assert grades.results(assignment)[0].score == score
    assert grades.grade(assignment, score) == grade


@pytest.mark.parametrize(
    ("posted", "message"),
    [
        ({"points": "0"}, "must be above 0"),
        ({"points": "nan"}, "must be above 0"),
        ({"grade-2": "B+"}, "“B+” is not a number"),
        ({"grade-0": "0", "grade-4": "101"}, "between 0 and 100"),
        ({"grade-0": "60", "grade-4": "50"}, "cannot have a lower grade"),
    ],
)
def test_a_bad_table_is_explained(assignment, owner_client, posted, message):
    url = reverse("hand-back", args=[assignment.pk])
    assert message in owner_client.post(url, {"points": "100", **posted}).text
    assignment.refresh_from_db()
    assert (assignment.points_possible, assignment.conversion) == (100, [])


def test_a_table_for_another_scale_is_not_used(marked, owner_client):
    marked.conversion = [[0, 0], [10, 100]]
    marked.save()
    assert b"scale has changed" in download(owner_client, "grades-canvas", marked, points=4)


@given(st.text(st.sampled_from('=+-@\t\r\n ",;a1é')))
def test_any_text_comes_back_as_text(text):
    [[cell, _]] = rows_of(to_csv([[text, 1]]))
    assert cell in (text, f"'{text}")
    if cell.lstrip()[:1] in ("=", "+", "-", "@") and cell != "-":
        float(cell.replace(",", "."))


@given(st.text())
def test_any_name_becomes_one_short_path_part(name):
    safe = safe_filename(name)
    assert 0 < len(safe.encode()) <= 160
    assert not set(safe) & set('/\\"\r\n\0')
    assert not safe.startswith(".")


def test_a_student_who_has_moved_class_keeps_their_grade(marked, students, teacher, owner_client):
    move_student(student=students[0], to=make_class(teacher, names=()))
    last = rows_of(download(owner_client, "grades-csv", marked))[-1]
    assert (last[0], last[7]) == ("Ana Rivera", "75")


def test_the_tab_says_where_a_file_would_not_hold_what_is_expected(
    marked, submission, students, teacher, owner_client
):
    def said():
        response = owner_client.get(reverse("hand-back", args=[marked.pk]))
        cautions = response.context["cautions"]
        return {c.text[:16]: [result.name[:3] for result, *_ in c.about] for c in cautions}

    assert said() == {}
    confirm(hand_in(assignment=marked, student=students[2], work=Work("Not graded yet.")))
    later = make_assessed(marked, students[0], "A better essay.")
    pending = Edits(pending_scores={marked.version.rubric[0].key: 4})
    save_edits(submission=submission, by=teacher, edits=pending)
    send(marked, {"Ben O'Neil.docx": b""})
    assert said() == {
        "Still being grad": ["Chl"],
        "You changed a sc": ["Ana"],
        "There is a newer": ["Ana"],
        "A file could not": ["Ben"],
    }
    choose_draft(submission=later, by=teacher)
    send(marked, {"Ben O'Neil.txt": "Sent again."})
    assert said() == {"Still being grad": ["Chl"]}
    owner_client.cookies["marking"] = "hide_names"
    assert "Chloé" not in download(owner_client, "hand-back", marked).decode()


def test_the_tab_says_that_files_hold_unreleased_feedback(
    marked, submission, teacher, owner_client
):
    assert b"you have not released" in download(owner_client, "hand-back", marked)
    release(submission=submission, by=teacher)
    assert b"you have not released" not in download(owner_client, "hand-back", marked)


def test_a_table_needs_only_the_grades_that_differ(assignment):
    grades.set_conversion(assignment=assignment, points=100, grades={3: 90})
    assert [grades.grade(assignment, score) for score in range(5)] == [0, 30, 60, 90, 100]


def test_a_stale_page_replaces_a_grade_table_only_once_told_of_it(owner_client, assignment):
    url = reverse("hand-back", args=[assignment.pk])
    seen = owner_client.get(url).context["table_version"]
    owner_client.post(url, {"points": 20, "version": seen})
    refused = owner_client.post(url, {"points": 50, "version": seen})
    assignment.refresh_from_db()
    assert (refused.status_code, assignment.points_possible) == (409, 20)

    shown = refused.context["table_version"]
    assert f'name="version" value="{shown}"' in refused.text
    owner_client.post(url, {"points": 50, "version": shown})
    assignment.refresh_from_db()
    assert assignment.points_possible == 50
