"""Handing in, correcting and regrading. Each leaves the grading owed in the same transaction."""

from dataclasses import dataclass

import msgspec
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from accounts.errors import Refused
from accounts.models import Student, User
from assignments.files import delete_unused_files
from assignments.models import Assignment, StoredFile, Submission
from documents.cleaning import clean_text
from documents.limits import MAX_ESSAY_CHARACTERS
from grading.edits import onto_corrected_text
from grading.feedback import Edits, to_json
from grading.jobs import queue
from grading.models import Assessment, Lane, Review
from grading.reviews import record
from grading.scorers import request_refresh_of_all
from mlcore.text import words


@dataclass(frozen=True)
class Work:
    """What was handed in, already normalised. No text means a picture to be marked by eye."""

    text: str
    set_aside: str = ""
    ocr: bool = False
    filename: str = ""
    original: StoredFile | None = None
    late: bool = False
    moodle_id: str = ""


def checked_text(text: str) -> str:
    """Typed text, normalised, or `Refused`."""
    text = clean_text(text)
    if not text:
        raise Refused("The essay is empty.")
    if len(text) > MAX_ESSAY_CHARACTERS:
        raise Refused(f"An essay can have at most {MAX_ESSAY_CHARACTERS:,} characters.")
    return text


@transaction.atomic
def hand_in(
    *,
    assignment: Assignment,
    student: Student | None,
    work: Work,
    by_student: bool = False,
    may_count: bool = True,
) -> Submission:
    """A new draft, or an anchor if there is no student.

    It becomes the draft that counts unless a teacher has confirmed the one that does.
    """
    Assignment.objects.select_for_update(no_key=True).get(pk=assignment.pk)  # one numberer
    earlier = assignment.submissions.filter(student=student) if student else None
    number, counts = 1, True
    if earlier is not None:
        number += earlier.aggregate(last=Max("number"))["last"] or 0
        stays = earlier.filter(counts=True)
        counts = not (stays.exclude(review__confirmed_at=None) if may_count else stays).exists()
        if counts:
            earlier.filter(counts=True).update(counts=False)
    overdue = by_student and assignment.due_at is not None and timezone.now() > assignment.due_at
    submission = assignment.submissions.create(
        student=student,
        number=number,
        counts=counts,
        by_student=by_student,
        late=work.late or overdue,
        filename=work.filename,
        original=work.original,
        moodle_id=work.moodle_id,
    )
    if work.text:
        _add_revision(submission, work, None)
    return submission


@transaction.atomic
def correct_text(
    *, submission: Submission, by: User, text: str, set_aside: str | None = None
) -> None:
    """Makes a new revision and grades it. Scores and any release stay; the teacher's spans move."""
    submission = Submission.objects.select_for_update().get(pk=submission.pk)
    old, text, revision = submission.text, checked_text(text), submission.revision
    if text == old and not (revision and revision.ocr):  # saving OCR text as it is confirms it
        return
    if set_aside is None:
        set_aside = revision.set_aside if revision else ""
    _add_revision(submission, Work(text, set_aside), by)
    if review := Review.objects.filter(submission=submission).first():
        edits = msgspec.convert(review.edits, Edits)
        review.edits = to_json(onto_corrected_text(edits, old, text))
        review.revision = submission.revision
        review.version += 1
        review.updated_by = by
        review.save()
    record(submission, by, "Text corrected")


@transaction.atomic
def choose_draft(*, submission: Submission, by: User) -> None:
    """Makes this the student's draft that is marked and exported."""
    if submission.student_id is None or submission.counts:
        return
    assignment = submission.assignment
    assignment.submissions.filter(student=submission.student_id).update(counts=False)
    assignment.submissions.filter(pk=submission.pk).update(counts=True)
    record(submission, by, f"Draft {submission.number} chosen to count")
    queue.enqueue("compare", assignment.pk, assignment=assignment, priority=queue.LAST)


@transaction.atomic
def delete_submission(*, submission: Submission) -> None:
    """The student's latest other draft, if any, counts in its place."""
    assignment, original = submission.assignment, submission.original_id
    queue.cancel("assess", [submission.pk])
    submission.delete()
    drafts = assignment.submissions.filter(student=submission.student_id, student__isnull=False)
    if not drafts.filter(counts=True).exists() and (latest := drafts.order_by("number").last()):
        drafts.filter(pk=latest.pk).update(counts=True)
    delete_unused_files([original] if original else [])
    request_refresh_of_all(assignment)


def request_grading(submission: Submission, *, urgent: bool = False) -> None:
    """Call in the transaction that changed what the submission is graded from."""
    if submission.revision_id is None:
        return
    # In this order: the job's row lock makes a worker that is storing its result finish first.
    queue.enqueue(
        "assess",
        submission.pk,
        assignment=submission.assignment,
        lane=Lane.DRAFTS if urgent else Lane.GRADING,
        priority=queue.URGENT if urgent else queue.NORMAL,
    )
    Assessment.objects.filter(current_for=submission).update(current_for=None)


def _add_revision(submission: Submission, work: Work, corrected_by: User | None) -> None:
    submission.revision = submission.revisions.create(
        text=work.text,
        set_aside=work.set_aside,
        word_count=len(words(work.text)),
        ocr=work.ocr,
        corrected_by=corrected_by,
    )
    submission.save(update_fields=["revision"])
    # Someone is waiting at the page for these.
    request_grading(submission, urgent=submission.by_student or corrected_by is not None)
