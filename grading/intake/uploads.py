"""Accepting files. A request only stores their bytes; a worker reads them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import OperationalError, transaction
from django.shortcuts import get_object_or_404

from accounts.errors import Refused
from accounts.models import Student, User
from assignments.access import assignments_of
from assignments.files import delete_unused_files, store_file
from assignments.locks import lock_assignment
from assignments.models import Assignment
from documents import limits
from documents.cleaning import clean_line
from grading.intake.scores import ScoreColumn, describe_scores
from grading.models import Lane, Upload, UploadItem
from grading.queue import claiming

MAX_FILES = limits.MAX_ARCHIVE_MEMBERS

_TYPED = (".txt", ".md", ".docx", ".odt", ".rtf", ".html", ".htm")  # quick to read, unlike a scan


def get_upload(teacher: User, pk: int) -> Upload:
    return get_object_or_404(Upload.objects.filter(assignment__in=assignments_of(teacher)), pk=pk)


def accept_upload(
    *,
    assignment: Assignment,
    by: User,
    files: Iterable[tuple[str, bytes]],
    anchors: bool = False,
    student: Student | None = None,
    scores: ScoreColumn | None = None,
) -> Upload:
    """Stores every file or none. A name may hold the file's path in a dropped folder."""
    with _storage_reported(), transaction.atomic():
        upload = assignment.uploads.create(by=by, anchors=anchors, student=student)
        if scores:
            describe_scores(upload=upload, column=scores)
        count = 0
        for count, (path, data) in enumerate(files, 1):
            if count > MAX_FILES:
                raise Refused(f"An upload can have {MAX_FILES:,} files. Send them in two goes.")
            name = clean_line(path) or "unnamed"
            if refusal := _too_large(data):
                upload.items.create(
                    name=name, outcome=UploadItem.Outcome.FAILED, message=refusal, student=student
                )
            else:
                upload.unread.create(name=name, file=store_file(name=name, data=data))
        if not count:
            raise Refused("Choose at least one file.")
        _request_reading(upload)
    return upload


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


@transaction.atomic
def abandon(*, upload: Upload) -> None:
    """Gives up on the files that have not been read yet. What has been read stays."""
    claiming.cancel("read", [upload.pk])
    files = list(upload.unread.values_list("file", flat=True))
    upload.unread.all().delete()
    delete_unused_files(files)
    finish(upload)


def finish(upload: Upload) -> None:
    """Lets go of what the placed items held in case a namesake's file should follow."""
    upload.items.exclude(submission=None).update(held={}, original=None)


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


def size_limit(start: bytes) -> int:
    """For a file that starts so. Only a worker can tell a zip from a Word file."""
    return limits.MAX_UPLOAD_BYTES if start.startswith(b"PK") else limits.MAX_FILE_BYTES


def _too_large(data: bytes) -> str:
    if len(data) <= size_limit(data):
        return ""
    return (
        f"The file is larger than the limit of {limits.megabytes(size_limit(data))}. "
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
