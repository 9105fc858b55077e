"""Stores uploads and trained weights where the web host and every worker can reach them.

Bytes always arrive in the database, in the transaction that refers to them. If an object store
is set, the scheduler moves them there afterwards. So an upload never waits on the store, and a
rollback or a crash leaves no object that erasure could not find.
"""

from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from assignments.models import DiscardedFile, StoredFile


def store_file(*, name: str, data: bytes) -> StoredFile:
    return StoredFile.objects.create(name=name, data=data)


def read_file(file: StoredFile) -> bytes:
    return read_object(file.key) if file.data is None else bytes(file.data)


def read_object(key: UUID) -> bytes:
    _require_bucket()
    with default_storage.open(_path(key)) as stored:
        data: bytes = stored.read()
    return data


def stored_objects() -> set[str]:
    """The key, in hex, of every object in the store."""
    _require_bucket()
    return set(default_storage.listdir("files")[1])


def _require_bucket() -> None:
    if not settings.S3_BUCKET:
        raise ImproperlyConfigured("Files are in an object store: set SOURCEMARK_S3_BUCKET again.")


@transaction.atomic
def delete_unused_files(ids: Iterable[int] | None = None) -> None:
    """Deletes the files that nothing points to, among these or among all but the newest."""
    settled = Q(created_at__lt=timezone.now() - timedelta(hours=1))
    files = StoredFile.objects.filter(settled if ids is None else Q(pk__in=list(ids)))
    for relation in StoredFile._meta.get_fields(include_hidden=True):
        if relation.auto_created and relation.is_relation:
            users = relation.related_model._default_manager  # type: ignore[union-attr]
            field = relation.remote_field.name  # type: ignore[union-attr]
            files = files.exclude(Exists(users.filter(**{field: OuterRef("pk")})))
    discard_objects(files.values_list("key", flat=True))
    files.only("pk").delete()


def discard_objects(keys: Iterable[UUID]) -> None:
    if settings.S3_BUCKET:
        DiscardedFile.objects.bulk_create(DiscardedFile(key=key) for key in keys)


def update_object_store() -> None:
    """Deletes the objects of deleted files, and moves new files out of the database."""
    if not settings.S3_BUCKET:
        return
    for discarded in DiscardedFile.objects.all():
        default_storage.delete(_path(discarded.key))
        discarded.delete()
    in_database = StoredFile.objects.filter(data__isnull=False)
    # A limited number, so that deletions are not held up by a long move.
    for pk in in_database.order_by("created_at").values_list("pk", flat=True)[:500]:
        if file := in_database.filter(pk=pk).first():
            default_storage.save(_path(file.key), ContentFile(read_file(file)))
            if not StoredFile.objects.filter(pk=pk, key=file.key).update(data=None):
                discard_objects([file.key])  # deleted while it was on its way


def _path(key: UUID) -> str:
    return f"files/{key.hex}"
