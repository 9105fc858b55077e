"""An id follows from the matches that stand, unless the teacher has given one."""

import pytest
from django.urls import reverse

from grading.intake import matching
from grading.intake.reassign import move_submission
from grading.intake.roster_match import Roll
from grading.submissions.services import delete_submission
from tests.sending import essay, outcomes, send

pytestmark = pytest.mark.services

FILES = {"canvas": "leesam_{}_101_a.txt", "moodle": "Sam Lee_{}_assignsubmission_file/a.txt"}


def ids(assignment, lms, students):
    roll = Roll(assignment)
    return [(roll.canvas_id if lms == "canvas" else roll.moodle_number)(s.pk) for s in students]


@pytest.mark.parametrize("lms", FILES)
def test_ids_follow_a_corrected_swap_and_go_with_a_deleted_essay(assignment, teacher, lms):
    twins = [assignment.classroom.students.create(name="Sam Lee") for _ in range(2)]
    upload = send(assignment, {FILES[lms].format(n): essay(n) for n in (7, 8)})
    wrongly = dict(zip(upload.items.values_list("pk", flat=True), twins, strict=True))
    matching.settle(assignment=assignment, students=wrongly)
    assert ids(assignment, lms, twins) == ["7", "8"]
    seven, eight = assignment.submissions.all()
    move_submission(submission=seven, student=twins[1], by=teacher)
    assert ids(assignment, lms, twins) == ["", ""]
    move_submission(submission=eight, student=twins[0], by=teacher)
    assert ids(assignment, lms, twins) == ["8", "7"]
    delete_submission(submission=seven)
    assert ids(assignment, lms, twins) == ["8", ""]


@pytest.mark.parametrize("lms", FILES)
def test_an_overruled_match_frees_its_student_for_their_own_id(assignment, teacher, lms):
    sam, other = (assignment.classroom.students.create(name=n) for n in ("Sam Lee", "Sammy Li"))
    send(assignment, {FILES[lms].format(7): essay(7)})
    move_submission(submission=assignment.submissions.get(), student=other, by=teacher)
    assert outcomes(send(assignment, {FILES[lms].format(8): essay(8)})) == ["added"]
    assert ids(assignment, lms, [sam, other]) == ["8", "7"]


@pytest.mark.parametrize("lms", FILES)
def test_the_teacher_sees_and_changes_an_id(assignment, students, owner_client, lms):
    sam, ana = assignment.classroom.students.create(name="Sam Lee"), students[0]
    send(assignment, {FILES[lms].format(7): essay(7)})
    url, field = reverse("lms-ids", args=[assignment.pk]), f"{lms}-{sam.pk}"
    assert "<strong>7</strong>, from their essay" in owner_client.get(url).text
    assert "essay came with 7" in owner_client.post(url, {field: " 9 "}, follow=True).text
    for posted, refusal in [
        ({field: "10"}, "after you opened this page"),
        ({f"{lms}-{ana.pk}": "9"}, "cannot both have"),
        ({f"{lms}-{ana.pk}": "=1"}, "made of digits"),
    ]:
        assert refusal in owner_client.post(url, posted).text
    assert ids(assignment, lms, [sam, ana]) == ["9", ""]
    owner_client.post(url, {field: "", f"seen-{field}": "9", f"{lms}-{ana.pk}": "7"})
    assert ids(assignment, lms, [sam, ana]) == ["", "7"]
