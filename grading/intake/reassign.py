"""Moves an essay that was matched to the wrong student."""

from django.db import transaction

from accounts.errors import Refused
from accounts.models import Student, User
from accounts.versions import check_version
from assignments.locks import lock_assignment, lock_submission
from assignments.models import Submission
from grading.models import Review, Suggestion
from grading.review.services import record, save_review, withdraw
from grading.scorers.learners import request_refresh_of_all
from grading.scorers.training import forget
from grading.submissions.services import close_gap, draft_version, next_draft


@transaction.atomic
def move_submission(
    *, submission: Submission, student: Student, by: User, version: str | None = None
) -> list[str]:
    """Moves a draft, its review and any LMS id to another student, and withdraws its release.

    Returns a sentence on each copy of that release that stays elsewhere.
    """
    assignment = submission.assignment
    lock_assignment(assignment.pk)
    before = lock_submission(submission.pk)
    message = "Not moved: this draft or its marking has changed since you opened it."
    check_version(version, draft_version(before), message)
    if student.classroom_id != assignment.classroom_id:
        raise Refused("That student is not in this class.")
    if before.student_id == student.pk:
        raise Refused("The essay is theirs already.")
    copies = withdraw(submission=before, by=by)
    if review := Review.objects.filter(submission=before, version__gt=0).first():
        save_review(review, by)  # so that a page with the old name on it cannot release it
    number, counts = next_draft(assignment, student, may_count=True)
    Submission.objects.filter(pk=before.pk).update(
        student=student, number=number, counts=counts, by_student=False
    )
    submission.refresh_from_db()
    submission.upload_items.update(one_of_several=False, by_name=False)
    close_gap(assignment, before)
    if not student.machine_scores:
        forget(submissions=[submission])
        Suggestion.objects.filter(assessment__revision__submission=submission).delete()
    record(submission, by, "Moved here from another student")  # no name: they may be erased
    request_refresh_of_all(assignment)
    return copies
