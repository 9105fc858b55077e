"""Writes a backup of one moment, while the app goes on running."""

import io
import logging
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import UUID

import msgspec
from django.conf import settings
from django.db import connection, connections, transaction
from django.db.models import Model
from django.utils import timezone

from accounts.errors import Refused
from assignments.files import read_object, stored_objects
from assignments.models import StoredFile
from sourcemark import __version__
from sourcemark.backups import layout
from sourcemark.install.schema import applied_migrations, from_a_later_release

logger = logging.getLogger(__name__)

_CHUNK_BYTES = 256 * 1024


def backup_name(note: str = "") -> str:
    return f"sourcemark-{timezone.localtime():%Y-%m-%d-%H%M%S}{note}.zip"


def missing_files() -> list[int]:
    """The ids of the files that the object store should hold and does not."""
    moved = StoredFile.objects.filter(data=None)
    if not (keys := dict(moved.values_list("pk", "key"))):
        return []
    with _bucket_errors_reported():
        present = stored_objects()
    absent = {pk for pk, key in keys.items() if key.hex not in present}
    return [pk for pk in moved.values_list("pk", flat=True) if pk in absent]  # not just deleted


def save_backup(path: Path) -> list[int]:
    """Writes a backup, whole or not at all, that only its owner can read. Returns lost files."""
    lost: list[int] = []
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".unfinished-") as folder:
            partial = Path(folder) / "backup"
            partial.touch(mode=0o600)
            with partial.open("wb") as file:
                file.writelines(backup_chunks(lost))
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
    except OSError as error:
        raise Refused(f"The backup could not be written to {path}: {error.strerror}.") from error
    return lost


def backup_chunks(lost: list[int] | None = None) -> Iterator[bytes]:
    """Yields the archive in chunks. Memory holds one stored file at most.

    One lost object must not prevent every backup, so such a file's id is only added to `lost`.
    """
    spool, lost = _Spool(), [] if lost is None else lost
    with _snapshot(), zipfile.ZipFile(spool, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        migrations = applied_migrations()
        if not migrations:
            raise Refused("The database is empty, so there is nothing to back up.")
        if from_a_later_release(migrations):
            raise Refused("A later release of Sourcemark made this database. Back it up with that.")
        tables = layout.backed_up_tables(migrations)
        counts = dict.fromkeys(tables, 0)
        for table, model in tables.items():
            with archive.open(layout.table_member(table), "w", force_zip64=True) as member:
                for row in _rows(table, model):
                    member.write(msgspec.json.encode(row) + b"\n")
                    counts[table] += 1
                    yield from spool.take(_CHUNK_BYTES)
        for pk, data in _files(tables.get(layout.FILES)):
            if data is None and _still_stored(pk):
                logger.warning("File %d is gone from the object store, so is saved empty.", pk)
                lost.append(pk)
            archive.writestr(layout.file_member(pk), data or b"")
            yield from spool.take(_CHUNK_BYTES)
        manifest = layout.Manifest(
            layout.FORMAT, __version__, timezone.now(), sorted(migrations), counts, lost
        )
        archive.writestr(layout.MANIFEST, msgspec.json.encode(manifest))
    yield from spool.take(0)


def _rows(table: str, model: type[Model]) -> Iterator[dict[str, Any]]:
    # A restored file gets a key of its own, so that two installations never share an object.
    apart = ("data", "key") if table == layout.FILES else ()
    columns = [field.attname for field in model._meta.concrete_fields if field.name not in apart]
    return model._base_manager.order_by("pk").values(*columns).iterator(500)


def _files(model: type[Model] | None) -> Iterator[tuple[int, bytes | None]]:
    for file in model._base_manager.order_by("pk").values().iterator(1) if model else ():
        yield file["id"], _object(file["key"]) if file["data"] is None else file["data"]


def _object(key: UUID) -> bytes | None:
    with _bucket_errors_reported(), suppress(FileNotFoundError):
        return read_object(key)
    return None


@contextmanager
def _bucket_errors_reported() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the client's network, key and bucket errors share no base
        bucket = f"The bucket {settings.S3_BUCKET} cannot be read: " if settings.S3_BUCKET else ""
        raise Refused(f"No backup was made. {bucket}{error}") from error


def _still_stored(pk: int) -> bool:
    """Whether the file's row exists now. One deleted during the backup has not been lost."""
    with closing(connections.create_connection(connection.alias)) as now, now.cursor() as cursor:
        cursor.execute(f"SELECT 1 FROM {layout.FILES} WHERE id = %s", [pk])
        return cursor.fetchone() is not None


@contextmanager
def _snapshot() -> Iterator[None]:
    """A transaction that sees one moment and holds up no writer."""
    if connection.in_atomic_block:
        yield
        return
    sqlite = connection.vendor == "sqlite"
    connection.ensure_connection()
    if sqlite:
        connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
    try:
        with transaction.atomic():
            if not sqlite:
                with connection.cursor() as cursor:
                    cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    finally:
        if sqlite:
            connection.transaction_mode = "IMMEDIATE"  # type: ignore[attr-defined]


class _Spool(io.RawIOBase):
    """Holds what the zip writer has produced until it is passed on."""

    def __init__(self) -> None:
        self._held = bytearray()

    def write(self, data: Any) -> int:
        self._held += data
        return len(data)

    def take(self, at_least: int) -> Iterator[bytes]:
        if len(self._held) >= at_least:
            chunk, self._held = bytes(self._held), bytearray()
            yield chunk
