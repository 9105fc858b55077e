"""Putting a wrong match right."""

from django.db import transaction

from accounts.errors import Refused
from accounts.models import Student, User
from assignments.locks import lock_assignment, lock_submission
from assignments.models import Submission
from documents.identity.names import same_name
from grading.intake.roster_match import Roll
from grading.models import Suggestion
from grading.review.services import record, withdraw
from grading.scorers.learners import request_refresh_of_all
from grading.scorers.training import forget
from grading.submissions.services import close_gap, next_draft


@transaction.atomic
def move_submission(*, submission: Submission, student: Student, by: User) -> None:
    """The review goes with the essay. Its release is withdrawn: that was to someone else."""
    assignment = submission.assignment
    lock_assignment(assignment.pk)
    before = lock_submission(submission.pk)
    if student.classroom_id != assignment.classroom_id:
        raise Refused("That student is not in this class.")
    if before.student_id == student.pk:
        raise Refused("The essay is theirs already.")
    withdraw(submission=before, by=by)
    number, counts = next_draft(assignment, student, may_count=True)
    Submission.objects.filter(pk=before.pk).update(
        student=student, number=number, counts=counts, moodle_id="", by_student=False
    )
    submission.refresh_from_db()
    submission.upload_items.update(one_of_several=False)
    hints = [item.hint for item in submission.upload_items.all() if item.hint.lms_id]
    # An id belongs to the file's writer, unless the LMS itself says who sent it.
    hints = [h for h in hints if not _only_names(h.name, before.student, student)]
    for hint in hints:
        if hint.lms == "canvas" and before.student_id:
            Student.objects.filter(pk=before.student_id, canvas_id=hint.lms_id).update(canvas_id="")
        elif hint.lms_id == before.moodle_id:
            before.moodle_id = ""
    close_gap(assignment, before)
    roll = Roll(assignment)
    for hint in hints:
        roll.remember(hint, submission)
    if not student.machine_scores:
        forget(submissions=[submission])
        Suggestion.objects.filter(assessment__revision__submission=submission).delete()
    record(submission, by, "Moved here from another student")  # no name: they may be erased
    request_refresh_of_all(assignment)


def _only_names(name: str, one: Student | None, other: Student) -> bool:
    return bool(one and same_name(name, one.name)) and not same_name(name, other.name)
