"""An upload's bytes, stored and deleted in parts.

Each part has a short transaction of its own, because SQLite lets one writer in at a time and a
student's autosave must not wait for a whole zip. A part that a crash strands is swept up later.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO

from django.conf import settings
from django.db.models import QuerySet

from assignments.files import delete_unused_files, read_file, store_file
from assignments.models import StoredFile
from documents.limits import MEGABYTE
from grading.models import UnreadFile

PART_BYTES = 4 * MEGABYTE


def store_parts(name: str, stream: IO[bytes]) -> Iterator[int]:
    """Stores a file and yields its parts' ids. Even an empty file has one."""
    yield store_file(name=name, data=stream.read(PART_BYTES)).pk
    while data := stream.read(PART_BYTES):
        yield store_file(name=name, data=data).pk


@contextmanager
def opened(file: UnreadFile) -> Iterator[IO[bytes]]:
    with SpooledTemporaryFile(PART_BYTES, dir=settings.FILE_UPLOAD_TEMP_DIR) as whole:
        for pk in [file.file_id, *file.rest.order_by("pk").values_list("pk", flat=True)]:
            whole.write(read_file(StoredFile.objects.get(pk=pk)))
        whole.seek(0)
        yield whole


def delete_unread(files: QuerySet[UnreadFile]) -> None:
    """Deletes unread files and their bytes. Call outside a transaction."""
    parts = {pk for pair in files.values_list("file", "rest") for pk in pair if pk}
    files.delete()
    delete_parts(parts)


def delete_parts(ids: Iterable[int]) -> None:
    for pk in ids:
        delete_unused_files([pk])
