"""Hands in the essay that an upload item holds, once it is known whose it is."""

from django.db.models import Q

from accounts.models import Student
from assignments.files import delete_unused_files
from assignments.models import Assignment, Submission
from documents.directions import set_aside
from documents.identity.hints import StudentHint
from documents.identity.matching import display_name
from documents.identity.names import same_name
from grading.intake.roster_match import Roll
from grading.intake.scores import import_score
from grading.models import Review, Upload, UploadItem
from grading.review.services import record
from grading.submissions.services import (
    Work,
    delete_submission,
    hand_in,
    make_way,
    request_comparison,
)
from mlcore.text import words

Outcome = UploadItem.Outcome

PICTURE = "No typed text was found. Handwriting is not read, so this is marked from the picture."
OCR = "Read from a picture of the page, so the text needs checking."


def has_own_words(assignment: Assignment, text: str) -> bool:
    return bool(set_aside(text, assignment.directions)[0])


def place(item: UploadItem, student: Student | None, roll: Roll) -> None:
    """Call in a transaction. With no student the essay becomes an anchor."""
    work = Work(**item.held, original=item.original, late=item.hint.late)
    if same := _same_draft(item, student, work.text):
        repeat(item, same)
    else:
        item.outcome, item.submission = Outcome.ADDED, _hand_in(item, student, work)
        item.message = PICTURE if not work.text else OCR if work.ocr else ""
        if not item.upload.student_id:  # warnings are for teachers alone
            item.message = " ".join([item.message, *work.warnings]).strip()
    if item.outcome == Outcome.REPEAT or item.upload.finished:
        item.held, item.original = {}, None
    item.save()
    UploadItem.objects.filter(repeats=item).update(submission=item.submission)
    if work.original and item.outcome == Outcome.REPEAT:
        delete_unused_files([work.original.pk])
    roll.remember(item.hint, student.pk if student else None)
    import_score(item)


def repeat(item: UploadItem, same: Submission) -> None:
    """Records that an essay is here already. It counts again if its writer has gone back to it."""
    item.outcome, item.submission = Outcome.REPEAT, same
    assignment, student = item.upload.assignment, same.student
    if student is None or same.counts:
        return
    theirs = UploadItem.objects.filter(
        submission__assignment=assignment, submission__student=student
    )
    before = theirs.filter(upload__lt=item.upload_id).order_by("upload_id").last()
    if before is None or theirs.filter(upload=before.upload_id, submission=same).exists():
        return
    length = same.revision.word_count if same.revision else 0
    if not _is_extra(item, student, length) and make_way(assignment, student):
        assignment.submissions.filter(pk=same.pk).update(counts=True)
        record(same, item.upload.by, f"Draft {same.number} was sent again, so it counts")
        request_comparison(assignment)
        item.message = "It was sent again after another draft, so it counts once more."


def reopen_namesakes(item: UploadItem, roll: Roll) -> None:
    """Takes back what this upload placed on a name that an unmatched item turns out to share."""
    placed = item.upload.items.filter(outcome=Outcome.ADDED).exclude(held={})
    for key in roll.match(item.hint).candidates if item.hint.ids else ():
        own = list(placed.filter(submission__student=key))
        shared = any(o.by_name and _are_namesakes(item.hint, o.hint) for o in own)
        if shared and not Review.objects.filter(submission__upload_items__in=own).exists():
            for other in own:
                _take_back(other)
            roll.reread()


def _are_namesakes(one: StudentHint, other: StudentHint) -> bool:
    return one.contradicts(other) and same_name(display_name(one), display_name(other))


def _take_back(item: UploadItem) -> None:
    submission = item.submission
    assert submission
    submission.upload_items.exclude(pk=item.pk).update(submission=None, repeats=item)
    UploadItem.objects.filter(pk=item.pk).update(
        outcome=Outcome.UNMATCHED, submission=None, message="", by_name=False, one_of_several=False
    )
    delete_submission(submission=submission)


def _same_draft(item: UploadItem, student: Student | None, text: str) -> Submission | None:
    drafts = item.upload.assignment.submissions.filter(student=student)
    return drafts.filter(Q(upload_items__digest=item.digest) | Q(revisions__text=text)).first()


def _hand_in(item: UploadItem, student: Student | None, work: Work) -> Submission:
    upload, extra = item.upload, False
    if student:
        extra = _is_extra(item, student, len(words(work.text)))
        others = upload.items.filter(submission__student=student)
        item.one_of_several = bool(others.update(one_of_several=True)) or extra
    return hand_in(
        assignment=upload.assignment,
        student=student,
        work=work,
        by_student=upload.student_id is not None,
        may_count=not (extra or _was_overtaken(upload, student)),
    )


def _was_overtaken(upload: Upload, student: Student | None) -> bool:
    """Whether their draft that counts came in a later upload, which was quicker to read."""
    counting = upload.assignment.submissions.filter(student=student, counts=True)
    later = counting.filter(upload_items__upload__gt=upload.pk)
    return not upload.finished and later.exists()


def _is_extra(item: UploadItem, student: Student, length: int) -> bool:
    """Until the teacher chooses, a bibliography or a photo must not displace the essay."""
    counting = item.upload.assignment.submissions.filter(student=student, counts=True)
    return (
        not item.upload.student_id and counting.filter(revision__word_count__gt=2 * length).exists()
    )
