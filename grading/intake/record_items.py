"""Records each thing that was read as a submission, a question for the teacher or a failure."""

import hashlib
import re
from dataclasses import asdict, replace
from typing import Any

from django.db.models import QuerySet

from accounts.models import Student
from assignments.files import store_file
from assignments.models import StoredFile
from documents.identity.hints import StudentHint
from documents.identity.lms import hint_from_path
from documents.items import ColumnQuestion, Essay, Failure, Item, Skipped
from grading.intake.create_submissions import has_own_words, place, repeat
from grading.intake.namesakes import reopen_namesakes
from grading.intake.roster_match import Roll
from grading.intake.scores import import_score
from grading.models import Upload, UploadItem
from grading.submissions.pages import has_room, store_pages

Outcome = UploadItem.Outcome

ONE_ESSAY = "Only the first essay is handed in."
_ONLY_DIRECTIONS = "The file holds the template’s directions and no writing of the student’s own."
_NAMELESS = re.compile(
    r"^(?!(?:Thumbs\.db|desktop\.ini|\.DS_Store)$)(?P<start>[._~$]{0,2}).*?"
    r"(?P<ending>\.\w{1,5})?(?:, sheet .*?)?(?P<row>, row \d+)?$"
)
_SECOND_COPY = re.compile(r" ?\(\d+\)(?=\.zip|\.csv|\.xlsx|/)")


def record_item(upload: Upload, found: Item, roll: Roll) -> None:
    """Records one thing that was read from an upload. Call in a transaction."""
    found = _as_paper(upload, found)
    if upload.student_id:
        found = _as_own_draft(upload, found)
    match found:
        case Skipped():
            _skip(upload, found, roll)
        case ColumnQuestion():
            _ask(upload, found)
        case Failure():
            _refuse(upload, found, found.message, roll)
        case Essay() if found.text and not has_own_words(upload.assignment, found.text):
            _refuse(upload, found, _ONLY_DIRECTIONS, roll)
        case Essay():
            _take(upload, found, roll)


def what_was_read(found: Essay | Failure) -> dict[str, Any]:
    """The fields of a `Work` that come from the file."""
    if isinstance(found, Failure):
        return {"text": "", "filename": found.filename}
    return {
        "text": found.text,
        "set_aside": found.heading,
        "ocr": found.ocr,
        "warnings": found.warnings,
        "filename": found.filename,
    }


def _as_paper(upload: Upload, found: Item) -> Item:
    """Turns handwriting, even on a printed worksheet, into an essay with pictures and no text."""
    if upload.anchors or not isinstance(found, Essay | Failure) or not found.pictures:
        return found
    if isinstance(found, Essay) and has_own_words(upload.assignment, found.text):
        return found
    blank = Essay(found.name, found.id, "", found.hint, pictures=found.pictures)
    return replace(blank, original=found.original, filename=found.filename)


def _as_own_draft(upload: Upload, found: Item) -> Item:
    """Limits a student's own upload to one essay, and drops any score or name in it."""
    if isinstance(found, Skipped):
        return found
    if first := upload.items.filter(submission__isnull=False).first():
        draft = first.submission
        if not (draft and isinstance(found, Essay) and found.pictures and draft.pages.exists()):
            return Skipped(found.name, ONE_ESSAY)
        if not has_room(draft, len(found.pictures), len(found.text)):
            return Skipped(found.name, ONE_ESSAY)
    if isinstance(found, ColumnQuestion):
        return Failure(found.name, "", "This is a table. Send your essay as a document.")
    found = replace(found, hint=StudentHint())
    return replace(found, score=None) if isinstance(found, Essay) else found


def _skip(upload: Upload, found: Skipped, roll: Roll) -> None:
    path = found.name.replace(" › ", "/")
    student = upload.student or roll.student(hint_from_path(path))
    # Any part of the path may name a student whom no erasure could then find.
    nameless = _NAMELESS.sub(r"\g<start>…\g<ending>\g<row>", path.rpartition("/")[2])
    name = found.name if student else nameless
    upload.items.create(name=name, outcome=Outcome.SKIPPED, message=found.reason, student=student)


def _refuse(upload: Upload, found: Essay | Failure, message: str, roll: Roll) -> None:
    hint = _hint(found)
    upload.items.create(
        name=found.name,
        outcome=Outcome.FAILED,
        message=message,
        student=upload.student or roll.student(hint),
        stored_hint=asdict(hint),
    )


def _ask(upload: Upload, found: ColumnQuestion) -> None:
    item = UploadItem(upload=upload, name=found.name, outcome=Outcome.QUESTION)
    item.digest = _digest(found.original, *found.columns)
    if asked := _earlier(item).filter(outcome=Outcome.QUESTION).exclude(upload=upload).first():
        item.outcome, item.repeats = Outcome.REPEAT, asked
    else:
        item.held = {"columns": found.columns, "preview": found.preview, "filename": found.filename}
        item.original = _stored(found)
    item.save()


def _take(upload: Upload, essay: Essay, roll: Roll) -> None:
    hint = StudentHint() if upload.anchors else _hint(essay)
    student = upload.student or roll.student(hint)
    origins = _origins(upload, essay, hint, student)
    item = UploadItem(
        upload=upload,
        name=essay.name,
        outcome=Outcome.UNMATCHED,
        stored_hint=asdict(hint),
        digest=_digest(essay.text or essay.original),
        origin=origins[0],
        score=essay.score,
        out_of=essay.out_of,
    )
    earlier = _earlier(item).filter(origin__in=origins, repeats=None)
    if upload.student_id and essay.pictures:  # their next draft may keep a page of the last
        earlier = earlier.filter(upload=upload)
    if first := earlier.first():
        item.outcome, item.repeats = Outcome.REPEAT, first
        if first.submission:
            repeat(item, first.submission)
        item.save()
        import_score(item)
        return
    item.original = _stored(essay)
    item.held = what_was_read(essay)
    item.save()
    if item.original:
        store_pages(
            essay.pictures, original=item.original, name=item.name, read=item.held, item=item
        )
    if student or upload.anchors:
        item.by_name = roll.match(hint).by_name
        place(item, student, roll)
    else:
        reopen_namesakes(item, roll)


def _earlier(item: UploadItem) -> QuerySet[UploadItem]:
    return UploadItem.objects.filter(
        digest=item.digest,
        upload__assignment=item.upload.assignment_id,
        upload__anchors=item.upload.anchors,
    )


def _hint(found: Essay | Failure) -> StudentHint:
    """The clues to whose essay it is. In a table that names nobody, that is the id column."""
    from_id_column = found.id and not found.id.startswith(found.filename)
    if from_id_column and found.hint == StudentHint():
        return replace(found.hint, username=found.id)
    return found.hint


def _identity(hint: StudentHint) -> str:
    return hint.lms_id or hint.email or hint.username or hint.name


def _origins(upload: Upload, essay: Essay, hint: StudentHint, student: Student | None) -> list[str]:
    """Digests that tell this file from a classmate's identical one, even after it is moved."""
    if upload.anchors or upload.student_id:
        return [_digest("sent by", str(upload.student_id))]
    if _identity(hint):
        return [_digest(hint.lms, _identity(hint))]
    by_path = _digest(_SECOND_COPY.sub("", essay.name), essay.heading)
    return [_digest(essay.id, str(student.pk)), by_path] if student else [by_path]


def _digest(*parts: str | bytes) -> str:
    encoded = (part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(b"\0".join(encoded)).hexdigest()


def _stored(found: Essay | ColumnQuestion) -> StoredFile | None:
    return store_file(name=found.filename, data=found.original) if found.original else None
