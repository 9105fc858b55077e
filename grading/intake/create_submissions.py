"""Hands in the essay that an upload item holds, once it is known whose it is."""

from django.db.models import Q

from accounts.models import Student
from assignments.files import delete_unused_files
from assignments.models import Assignment, Submission
from documents.directions import set_aside
from grading.intake.roster_match import Roll
from grading.intake.scores import import_score
from grading.models import UploadItem
from grading.submissions.services import Work, hand_in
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
        item.outcome, item.submission = Outcome.REPEAT, same
    else:
        item.outcome, item.submission = Outcome.ADDED, _hand_in(item, student, work)
        item.message = PICTURE if not work.text else OCR if work.ocr else ""
    item.held, item.original = {}, None
    item.save()
    UploadItem.objects.filter(repeats=item).update(submission=item.submission)
    if work.original and item.outcome == Outcome.REPEAT:
        delete_unused_files([work.original.pk])
    roll.remember(item.hint, item.submission)
    import_score(item)


def _same_draft(item: UploadItem, student: Student | None, text: str) -> Submission | None:
    drafts = item.upload.assignment.submissions.filter(student=student)
    return drafts.filter(Q(upload_items__digest=item.digest) | Q(revisions__text=text)).first()


def _hand_in(item: UploadItem, student: Student | None, work: Work) -> Submission:
    upload = item.upload
    others = upload.items.filter(outcome=Outcome.ADDED, submission__student=student)
    lengths = list(others.values_list("submission__revision__word_count")) if student else []
    if lengths:
        item.one_of_several = True
        others.update(one_of_several=True)
    # Until the teacher chooses, a bibliography or a photo must not displace the essay beside it.
    extra = any(len(words(work.text)) * 2 < (length or 0) for (length,) in lengths)
    return hand_in(
        assignment=upload.assignment,
        student=student,
        work=work,
        by_student=upload.student_id is not None,
        may_count=not extra,
    )
