"""A student types out, or corrects, the text of a draft that they handed in as pictures."""

from django.db import transaction

from accounts.errors import Refused
from accounts.models import User
from accounts.versions import check_version
from assignments.locks import lock_assignment, lock_submission
from assignments.models import Submission
from grading.models import Review
from grading.portal.overview import Standing
from grading.review.services import record
from grading.submissions.services import Work, checked_text, revise


def may_transcribe(submission: Submission, standing: Standing) -> bool:
    """Once, and before the marking begins. Any later change is a new draft."""
    revision = submission.revision
    return (
        bool(submission.by_student and standing.assignment.student_drafts and not standing.closed)
        and (revision is None or revision.ocr)
        and submission.pages.exists()
        and not Review.objects.filter(submission=submission, version__gt=0).exists()
    )


@transaction.atomic
def transcribe(
    *, submission: Submission, standing: Standing, by: User, text: str, version: str
) -> None:
    """Uses up no draft."""
    lock_assignment(submission.assignment_id)
    submission, text = lock_submission(submission.pk), checked_text(text)
    revision = submission.revision
    if revision and not revision.ocr and revision.text == text:  # sent twice
        return
    if not may_transcribe(submission, standing):
        raise Refused("This draft’s text can’t be changed now. Copy what you typed, to keep it.")
    message = "Another page has been read since you began. Check that your text has it all."
    check_version(version, submission.revision_id or 0, message)
    work = Work(text, revision.set_aside if revision else "")
    revise(submission=submission, by=None, work=work, urgent=True)
    record(submission, by, "Text typed by the student, from the pictures")
