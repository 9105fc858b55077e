"""Handing in, correcting and regrading. Each leaves the grading owed in the same transaction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from accounts.errors import Refused
from accounts.models import Student, User
from accounts.versions import Version, check_version, version_of
from assignments.drafts import counted_version
from assignments.files import delete_unused_files
from assignments.locks import lock_assignment, lock_submission
from assignments.models import Assignment, StoredFile, Submission
from documents.cleaning import clean_text
from documents.directions import set_aside
from documents.limits import MAX_ESSAY_CHARACTERS
from grading.feedback.content import Edits, to_json
from grading.models import Assessment, Lane, Review, UploadItem
from grading.queue import claiming
from grading.review.carrying import carry_verdicts
from grading.review.rebase import onto_corrected_text
from grading.review.services import record, save_review
from grading.scorers.learners import request_refresh_of_all
from grading.scorers.training import forget
from mlcore.text import word_count


@dataclass(frozen=True)
class Work:
    """What was handed in, already normalised. No text means a picture to be marked by eye."""

    text: str
    set_aside: str = ""
    ocr: bool = False
    filename: str = ""
    original: StoredFile | None = None
    late: bool = False
    with_directions: str = ""
    warnings: Sequence[str] = ()

    def without(self, directions: str) -> "Work":
        """With the template's directions set aside, unless they are all that there is."""
        text, found = set_aside(self.text, directions)
        if not (text and found):
            return self
        aside = f"{self.set_aside}\n{found}".strip()
        return replace(self, text=text, set_aside=aside, with_directions=self.text)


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

    It becomes the draft that counts unless a teacher has begun to mark the one that does.
    `may_count=False` is for a second file, which leaves the first in place.
    A student who has handed in on time is not late with a further draft.
    """
    lock_assignment(assignment.pk)
    number, counts = next_draft(assignment, student, may_count)
    overdue = by_student and assignment.due_at is not None and timezone.now() > assignment.due_at
    on_time = assignment.submissions.filter(student=student, late=False)
    submission = assignment.submissions.create(
        student=student,
        number=number,
        counts=counts,
        by_student=by_student,
        late=(work.late or overdue) and not on_time.exists(),
        filename=work.filename,
        original=work.original,
    )
    if work.text:
        _add_revision(submission, work.without(assignment.directions), urgent=by_student)
        carry_verdicts(submission)
    return submission


@transaction.atomic
def correct_text(
    *, submission: Submission, by: User, text: str, version: Version | None = None
) -> None:
    """Makes a new revision and grades it. Scores and any release stay; the teacher's spans move."""
    lock_assignment(submission.assignment_id)
    submission = lock_submission(submission.pk)
    message = "The text has been corrected since you read it."
    check_version(version, submission.revision_id or 0, message)
    text, revision = checked_text(text), submission.revision
    # Saving text that needed checking says that it has been checked.
    if revision and revision.text == text and not (revision.ocr or revision.warnings):
        return
    work = Work(text, revision.set_aside if revision else "")
    revise(submission=submission, by=by, work=work, urgent=True)
    record(submission, by, "Text corrected")


def revise(*, submission: Submission, by: User | None, work: Work, urgent: bool = False) -> None:
    """Call with the assignment locked, and then the submission."""
    old = submission.text
    if work.text:
        _add_revision(submission, work, urgent=urgent, by=by)
    else:  # the page that had the text has been taken out
        submission.revision = None
        submission.save(update_fields=["revision"])
        claiming.cancel("assess", [submission.pk])
        Assessment.objects.filter(current_for=submission).update(current_for=None)
    if review := Review.objects.filter(submission=submission).first():
        edits = msgspec.convert(review.edits, Edits)
        review.edits = to_json(onto_corrected_text(edits, old, work.text))
        review.revision = submission.revision
        save_review(review, by)


@transaction.atomic
def choose_draft(*, submission: Submission, by: User, version: str | None = None) -> None:
    """Makes this the student's draft that is marked and exported."""
    assignment = submission.assignment
    lock_assignment(assignment.pk)
    submission = lock_submission(submission.pk)
    if submission.student_id is None:
        return
    drafts = assignment.submissions.filter(student=submission.student_id)
    UploadItem.objects.filter(submission__in=drafts).update(one_of_several=False)
    if not submission.counts:
        message = "The draft that counts has changed since you opened the page. Look, then choose."
        check_version(version, counted_version(drafts), message)
        drafts.update(counts=False)
        drafts.filter(pk=submission.pk).update(counts=True)
        record(submission, by, f"Draft {submission.number} chosen to count")
        request_comparison(assignment)


def draft_version(submission: Submission) -> str:
    """The version of all that deleting or moving a draft would undo."""
    row = Submission.objects.filter(pk=submission.pk)
    pages = submission.pages.values_list("pk", "picture")
    state = row.values_list("student", "counts", "revision", "review__version")
    return version_of(*state, *row.values_list("release__released_at"), *pages)


@transaction.atomic
def delete_submission(*, submission: Submission, version: str | None = None) -> None:
    """Deletes a draft. Another of the student's, if any, counts in its place."""
    assignment = submission.assignment
    lock_assignment(assignment.pk)
    submission = lock_submission(submission.pk)  # a save or a release that is under way ends first
    message = "Nothing was deleted: this draft or its marking has changed since you opened it."
    check_version(version, draft_version(submission), message)
    claiming.cancel("assess", [submission.pk])
    forget(submissions=[submission])
    files = [(submission.original_id,), *submission.pages.values_list("picture", "original")]
    submission.delete()
    close_gap(assignment, submission)
    delete_unused_files(pk for pks in files for pk in pks if pk)
    request_refresh_of_all(assignment)


def next_draft(
    assignment: Assignment, student: Student | None, may_count: bool
) -> tuple[int, bool]:
    """The number of a student's next draft, and whether it counts. If so, theirs no longer does."""
    if student is None:
        return 1, True
    earlier = assignment.submissions.filter(student=student)
    counts = may_count and make_way(assignment, student)
    return (earlier.aggregate(last=Max("number"))["last"] or 0) + 1, counts


def make_way(assignment: Assignment, student: Student) -> bool:
    """Stops a student's draft from counting, unless its marking has begun. Says if none counts."""
    counting = assignment.submissions.filter(student=student, counts=True)
    if counting.filter(review__version__gt=0).exists():
        return False
    counting.update(counts=False)
    return True


def close_gap(assignment: Assignment, gone: Submission) -> None:
    """Leaves a draft that counts with a student who has lost one: their latest marked, if any."""
    drafts = assignment.submissions.filter(student=gone.student_id, student__isnull=False)
    if not drafts.filter(counts=True).exists():
        in_order = drafts.order_by("number")
        if heir := in_order.filter(review__version__gt=0).last() or in_order.last():
            drafts.filter(pk=heir.pk).update(counts=True)
    request_comparison(assignment)


def request_comparison(assignment: Assignment) -> None:
    claiming.enqueue("compare", assignment.pk, assignment=assignment, priority=claiming.LAST)


def request_grading(submission: Submission, *, urgent: bool = False) -> None:
    """Call with the assignment locked, in the transaction that changed what is to be graded."""
    if submission.revision_id is None:
        return
    requirements = submission.assignment.version.requirement_list
    claiming.enqueue(
        "assess",
        submission.pk,
        assignment=submission.assignment,
        lane=Lane.DRAFTS if urgent else Lane.GRADING,
        priority=claiming.URGENT if urgent else claiming.NORMAL,
        size=grading_size(len(submission.text), len(requirements)),
    )
    Assessment.objects.filter(current_for=submission).update(current_for=None)


def grading_size(characters: int, requirements: int) -> float:
    """The work of grading an essay, where 1 is 2,500 characters with up to seven requirements."""
    return characters / 2500 * max(1, requirements / 7)


def _add_revision(
    submission: Submission, work: Work, *, urgent: bool, by: User | None = None
) -> None:
    """`urgent` says that someone is waiting at the page."""
    submission.revision = submission.revisions.create(
        text=work.text,
        set_aside=work.set_aside,
        with_directions=work.with_directions,
        word_count=word_count(work.text),
        ocr=work.ocr,
        warnings=list(work.warnings),
        corrected_by=by,
    )
    submission.save(update_fields=["revision"])
    request_grading(submission, urgent=urgent)
