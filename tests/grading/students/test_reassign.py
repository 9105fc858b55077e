from datetime import timedelta

import pytest
from django.utils import timezone

from grading.exports.lms.moodle import fill_worksheet
from grading.students.reassign import move_student
from tests.making import confirm, make_assignment, make_class
from tests.sending import essay, send

pytestmark = pytest.mark.services


def test_a_moved_student_owes_only_what_is_not_yet_due(visit, students, teacher):
    new, day = make_class(teacher, names=()), timedelta(days=1)
    for due_at in (timezone.now() - day, timezone.now() + day, None):
        make_assignment(new, due_at=due_at)
    assert (
        "excused from 1 assignment"
        in visit("student-move", students[0], to=new.pk, excuse="on").text
    )
    [(_, cells)] = visit("class", new).context["grid"]
    assert [cell.label for cell in cells] == ["Missing", "Not in yet", "Excused"]


def test_a_move_excuses_nothing_unasked_and_claims_waiting_files_first(assignment, teacher):
    items = send(assignment, {"Noor Haddad.txt": essay(1), "Noor Haddad.pdf": b"%PDF-1.4"}).items
    noor, new = assignment.classroom.students.create(name="Noor Haddad"), make_class(teacher)
    make_assignment(new, due_at=timezone.now() - timedelta(days=1))
    assert move_student(student=noor, to=new) == 0
    assert (noor.submissions.get().text, items.get(outcome="failed").student) == (essay(1), noor)


def test_a_moved_students_grade_reaches_the_worksheet(submission, teacher):
    confirm(submission, 2)
    move_student(student=submission.student, to=make_class(teacher, names=()))
    sheet = b"Identifier,Full name,Grade,Maximum Grade\nParticipant 7,Ana Rivera,,100.00\n"
    assert b"Ana Rivera,50.00" in fill_worksheet(assignment=submission.assignment, data=sheet).data
