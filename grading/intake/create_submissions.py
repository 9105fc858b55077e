"""Hands in the essay that an upload item holds, once it is known whose it is."""

from django.db.models import Q

from accounts.models import Student
from assignments.files import delete_unused_files
from assignments.models import Assignment, Submission
from documents.directions import set_aside
from grading.intake.roster_match import Roll
from grading.intake.scores import import_score
from grading.models import Lane, Page, Upload, UploadItem
from grading.queue import claiming
from grading.review.services import record
from grading.submissions.pages import add_file, has_room
from grading.submissions.services import (
    Work,
    hand_in,
    make_way,
    request_comparison,
)
from mlcore.text import words

Outcome = UploadItem.Outcome

PICTURE = "No typed text was found. Handwriting is not read, so this is marked from the picture."
OCR = "Read from a picture of the page, so the text needs checking."
ANOTHER_PAGE = "Another page of the same essay."


def has_own_words(assignment: Assignment, text: str) -> bool:
    return bool(set_aside(text, assignment.directions)[0])


def place(
    item: UploadItem, student: Student | None, roll: Roll, onto: Submission | None = None
) -> None:
    """Makes an item a submission, in the caller's transaction. With no student it is an anchor.

    Its pictures become further pages of `onto`, or of a draft that came in beside them.
    """
    work, pages = (
        Work(**item.held, original=item.original, late=item.hint.late),
        list(item.pages.all()),
    )
    files = [item.original_id, *(page.picture_id for page in pages)]
    if not (pages and item.upload.student_id) and (same := _same_draft(item, student, work.text)):
        repeat(item, same)
        item.pages.all().delete()
    elif pages and (draft := onto or _begun_beside(item, student, pages)):
        add_file(draft, pages, by_name=draft.upload_items.filter(upload=item.upload).exists())
        item.outcome, item.submission, item.message = Outcome.ADDED, draft, ANOTHER_PAGE
    else:
        item.outcome, item.submission = Outcome.ADDED, _hand_in(item, student, work)
        item.message = PICTURE if not work.text else OCR if work.ocr else ""
        item.pages.update(item=None, submission=item.submission)
        if (
            work.original and not pages and (work.ocr or not work.text)
        ):  # it waited through an upgrade
            claiming.enqueue("pages", item.submission.pk, lane=Lane.READING)
        if not item.upload.student_id:  # warnings are for teachers alone
            item.message = " ".join([item.message, *work.warnings]).strip()
    if item.outcome == Outcome.REPEAT or item.upload.finished:
        item.held, item.original = {}, None
    item.save()
    UploadItem.objects.filter(repeats=item).update(submission=item.submission)
    if item.outcome == Outcome.REPEAT:
        delete_unused_files(filter(None, files))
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


def _begun_beside(
    item: UploadItem, student: Student | None, pages: list[Page]
) -> Submission | None:
    """The student's draft of single pictures from the same folder, which this one continues."""
    beside = item.upload.items.filter(submission__student=student, submission__pages__isnull=False)
    for other in beside.order_by("-pk") if student else ():
        draft = other.submission
        if draft and has_room(draft, len(pages), len(item.held["text"])):
            single = len(pages) == draft.pages.filter(name=other.name).count() == 1
            single |= len(pages) == 1 and other.outcome == Outcome.REPEAT
            if item.upload.student_id or (single and _folder(other) == _folder(item)):
                return draft
    return None


def _folder(item: UploadItem) -> str:
    return item.name.replace(" › ", "/").rpartition("/")[0]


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
    """Whether this is under half as long as the draft that counts, as a bibliography would be."""
    counting = item.upload.assignment.submissions.filter(student=student, counts=True)
    return (
        not item.upload.student_id and counting.filter(revision__word_count__gt=2 * length).exists()
    )
