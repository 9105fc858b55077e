"""The questions that a table can raise, and its score column."""

import io
from dataclasses import replace

import pytest
from django.urls import reverse
from openpyxl import Workbook

from assignments.models import StoredFile
from assignments.rubrics.criteria import CriterionSpec
from grading.intake.scores import ScoreColumn
from grading.models import Score
from tests.making import SPEC, confirm, make_assignment, run_jobs
from tests.sending import counted, essay, outcomes, send, table

TWO_ANSWERS = [["Name", "First question", "Second question"], ["Ana Rivera", essay(1), essay(2)]]


def answer(client, upload, posted):
    client.post(reverse("upload-report", args=[upload.pk]), posted)
    run_jobs("reading")


def as_scores(assignment, out_of=4):
    return ScoreColumn(assignment.version.rubric[0].key, out_of)


def scores():
    return list(Score.objects.values_list("review__submission__student__name", "value", "how"))


@pytest.mark.services
def test_an_unclear_table_is_previewed_read_as_told_and_then_deleted(assignment, owner_client):
    upload = send(assignment, {"form.csv": table(*TWO_ANSWERS)})
    assert outcomes(send(assignment, {"form.csv": table(*TWO_ANSWERS)})) == ["repeat"]
    assert essay(2) in owner_client.get(reverse("upload-report", args=[upload.pk])).text
    field = f"column-{upload.items.get().pk}"
    answer(owner_client, upload, {field: "No such column"})
    assert outcomes(upload) == ["question"]
    answer(owner_client, upload, {field: "Second question"})
    assert (outcomes(upload), counted(assignment)) == (["added"], {"Ana Rivera": essay(2)})
    assert not StoredFile.objects.exists()


def test_an_answer_is_for_its_own_sheet(assignment, owner_client):
    workbook, buffer = Workbook(), io.BytesIO()
    for row in [["Name", "Essay"], ["Ben O'Neil", essay(3)]]:
        workbook.active.append(row)
    second = workbook.create_sheet("Late")
    for row in TWO_ANSWERS:
        second.append(row)
    workbook.save(buffer)
    upload = send(assignment, {"folder/class.xlsx": buffer.getvalue()})
    answer(owner_client, upload, {f"column-{upload.items.last().pk}": "First question"})
    assert outcomes(upload) == ["added", "added"]
    assert counted(assignment) == {"Ben O'Neil": essay(3), "Ana Rivera": essay(1)}


@pytest.mark.services
def test_scores_are_imported_and_one_off_the_scale_keeps_its_essay(assignment):
    rows = [
        ["Ana Rivera", essay(1), 0],
        ["Ben O'Neil", essay(2), 85],
        ["Chloé Zhang", essay(3), ""],
    ]
    upload = send(
        assignment,
        {"t.csv": table(["Name", "Essay", "Score"], *rows)},
        scores=as_scores(assignment),
    )
    assert outcomes(upload) == ["added"] * 3
    assert scores() == [("Ana Rivera", 0, "imported")]
    assert "85 was not imported: the scale is 0–4" in upload.items.all()[1].message


@pytest.mark.parametrize(
    ("scored", "out_of", "imported"),
    [(False, "", []), (True, "", []), (True, "4", [4]), (True, "10", [2])],
)
def test_a_grade_column_is_imported_only_as_the_teacher_says(
    assignment, owner_client, scored, out_of, imported
):
    upload = send(
        assignment, {"t.csv": table(["Name", "Grade", "Essay"], ["Ana Rivera", 4, essay(1)])}
    )
    assert scores() == []
    assert "may hold scores" in owner_client.get(reverse("assignment", args=[assignment.pk])).text
    key = assignment.version.rubric[0].key if scored else ""
    answer(owner_client, upload, {"criterion": key, "out-of": out_of})
    assert [value for _, value, _ in scores()] == imported


def test_a_table_never_changes_a_score_that_the_teacher_gave(assignment):
    rows = {"t.csv": table(["Name", "Essay", "Score"], ["Ana Rivera", essay(1), 2])}
    send(assignment, rows)
    confirm(assignment.submissions.get(), 4)
    assert (
        "your 4 stands" in send(assignment, rows, scores=as_scores(assignment)).items.get().message
    )
    assert scores() == [("Ana Rivera", 4, "teacher")]


def test_with_several_criteria_the_teacher_says_which(classroom, students, owner_client):
    criteria = (CriterionSpec("Evidence", 0, 4), CriterionSpec("Style", 0, 4))
    assignment = make_assignment(classroom, replace(SPEC, criteria=criteria))
    rows = [["Ana Rivera", essay(1), 2], ["Somebody Else", essay(2), 1]]
    upload = send(assignment, {"t.csv": table(["Name", "Essay", "Score"], *rows)})
    assert scores() == []
    assert "It begins 2; 1." in owner_client.get(reverse("upload-report", args=[upload.pk])).text

    style = assignment.version.rubric[1].key
    answer(owner_client, upload, {"criterion": style, "out-of": "4"})
    later = {f"student-{upload.items.last().pk}": students[1].pk}
    owner_client.post(reverse("match", args=[assignment.pk]), later)
    assert sorted(scores()) == [("Ana Rivera", 2, "imported"), ("Ben O'Neil", 1, "imported")]
    assert {score.criterion_key for score in Score.objects.all()} == {style}


def test_a_score_that_names_its_maximum_is_scaled_from_it(assignment):
    rows = table(["Name", "Essay", "Score"], ["Ana Rivera", essay(1), "4 / 10"])
    send(assignment, {"t.csv": rows}, scores=as_scores(assignment))
    assert scores() == [("Ana Rivera", 2, "imported")]
