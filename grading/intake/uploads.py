"""Accepting files. A request only stores their bytes; a worker reads them."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO

from django.db import DatabaseError, OperationalError, transaction
from django.shortcuts import get_object_or_404

from accounts.errors import Refused
from accounts.models import Student, User
from assignments.access import assignments_of
from assignments.locks import lock_assignment
from assignments.models import Assignment
from documents import limits
from documents.cleaning import clean_line
from grading.intake.scores import ScoreColumn, describe_scores
from grading.intake.unread_files import delete_parts, delete_unread, store_parts
from grading.models import Lane, Upload, UploadItem
from grading.queue import claiming
from grading.submissions.services import delete_submission

MAX_FILES = limits.MAX_ARCHIVE_MEMBERS

_TYPED = (".txt", ".md", ".docx", ".odt", ".rtf", ".html", ".htm")  # quick to read, unlike a scan


def get_upload(teacher: User, pk: int) -> Upload:
    return get_object_or_404(Upload.objects.filter(assignment__in=assignments_of(teacher)), pk=pk)


def accept_upload(
    *,
    assignment: Assignment,
    by: User,
    files: Iterable[tuple[str, bytes | IO[bytes]]],
    anchors: bool = False,
    student: Student | None = None,
    scores: ScoreColumn | None = None,
) -> Upload:
    """Stores every file or none. A name may hold the file's path in a dropped folder."""
    sent = [(clean_line(path) or "unnamed", _as_stream(content)) for path, content in files]
    if not sent:
        raise Refused("Choose at least one file.")
    if len(sent) > MAX_FILES:
        raise Refused(f"An upload can have {MAX_FILES:,} files. Send them in two goes.")
    with _storage_reported(), _stored(sent) as stored, transaction.atomic():
        upload = assignment.uploads.create(by=by, anchors=anchors, student=student)
        if scores:
            describe_scores(upload=upload, column=scores)
        for name, refusal, parts in stored:
            if refusal:
                upload.items.create(
                    name=name, outcome=UploadItem.Outcome.FAILED, message=refusal, student=student
                )
            else:
                upload.unread.create(name=name, file_id=parts[0]).rest.add(*parts[1:])
        _request_reading(upload)
    return upload


def _as_stream(content: bytes | IO[bytes]) -> IO[bytes]:
    return io.BytesIO(content) if isinstance(content, bytes) else content


@contextmanager
def _stored(sent: list[tuple[str, IO[bytes]]]) -> Iterator[list[tuple[str, str, list[int]]]]:
    """Each file's name, why it is refused, and its parts, which any error deletes again."""
    stored: list[tuple[str, str, list[int]]] = []
    try:
        for name, stream in sent:
            refusal, parts = _too_large(stream), list[int]()
            stored.append((name, refusal, parts))
            parts.extend(() if refusal else store_parts(name, stream))
        yield stored
    except Exception:
        with suppress(DatabaseError):  # the sweep deletes what a full disk will not let go of
            delete_parts(pk for *_, parts in stored for pk in parts)
        raise


@transaction.atomic
def choose_essay_column(*, item: UploadItem, column: str) -> None:
    """Answers a table's question, and has it read again."""
    lock_assignment(item.upload.assignment_id)
    waiting = UploadItem.objects.filter(pk=item.pk, outcome=UploadItem.Outcome.QUESTION)
    if not (question := waiting.first()) or not question.original_id:
        raise Refused("That table has been dealt with already.")
    if column not in question.held["columns"]:
        raise Refused("Choose the column that holds the essays.")
    filename = question.held["filename"]
    question.upload.unread.create(
        name=filename,
        file_id=question.original_id,
        essay_column=column,
        sheet=filename + question.name.rpartition(filename)[2],
    )
    question.delete()
    _request_reading(question.upload)


def abandon(*, upload: Upload) -> None:
    """Discards the files that have not been read yet. What has been read stays."""
    claiming.cancel("read", [upload.pk])
    delete_unread(upload.unread.all())
    finish_reading(upload)


def finish_reading(upload: Upload) -> None:
    """Drops the copies that placed items kept in case a namesake's file undid their match."""
    upload.items.exclude(submission=None).update(held={}, original=None)
    if upload.student_id:
        _undo_if_sent_before(upload)


@transaction.atomic
def _undo_if_sent_before(upload: Upload) -> None:
    """Deletes a student's new draft if it has the same pictures as their last, to spare a draft."""
    lock_assignment(upload.assignment_id)
    own = upload.assignment.submissions.filter(student=upload.student_id, by_student=True)
    match list(own.order_by("-number")[:2]):
        case [new, last] if new.upload_items.filter(upload=upload).exists() and not hasattr(
            new, "review"
        ):
            pages, before = ({item.digest for item in d.upload_items.all()} for d in (new, last))
            if pages == before:
                new.upload_items.update(
                    submission=last, outcome=UploadItem.Outcome.REPEAT, message=""
                )
                delete_submission(submission=new)


def _request_reading(upload: Upload) -> None:
    names = list(upload.unread.values_list("name", flat=True)[: claiming.SMALL + 1])
    small = len(names) <= claiming.SMALL and all(name.lower().endswith(_TYPED) for name in names)
    claiming.enqueue(
        "read",
        upload.pk,
        assignment=upload.assignment,
        lane=Lane.READING,
        priority=claiming.URGENT if small or upload.student_id else claiming.NORMAL,
        size=len(names) if small else None,
    )


def _too_large(stream: IO[bytes]) -> str:
    # Only a worker can tell a zip from a Word file.
    most = limits.MAX_UPLOAD_BYTES if stream.read(2) == b"PK" else limits.MAX_FILE_BYTES
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    if size <= most:
        return ""
    return (
        f"The file is larger than the limit of {limits.megabytes(most)}. "
        "Shrink its pictures, or split it, and upload it again."
    )


@contextmanager
def _storage_reported() -> Iterator[None]:
    try:
        yield
    except (OSError, OperationalError) as error:
        full = any(sign in str(error).lower() for sign in ("full", "no space", "quota"))
        cause = "is full" if full else "may be full, or its database is not answering"
        raise Refused(
            f"Nothing was uploaded: the disk that Sourcemark uses {cause}. "
            "Tell whoever looks after it, then send the same files again."
        ) from error
