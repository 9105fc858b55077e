"""Stores uploads and trained weights where the web host and every worker can reach them."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef

from assignments.models import StoredFile


def store_file(*, name: str, data: bytes) -> StoredFile:
    return StoredFile.objects.create(name=name, data=data)


def read_file(file: StoredFile) -> bytes:
    return bytes(file.data)


def delete_unused_files(ids: Iterable[int] | None = None) -> None:
    """Of these files, or of all, delete those that nothing points to any more."""
    files = StoredFile.objects.all() if ids is None else StoredFile.objects.filter(pk__in=list(ids))
    for relation in StoredFile._meta.get_fields(include_hidden=True):
        if relation.auto_created and relation.is_relation:
            users = relation.related_model._default_manager  # type: ignore[union-attr]
            field = relation.remote_field.name  # type: ignore[union-attr]
            files = files.exclude(Exists(users.filter(**{field: OuterRef("pk")})))
    files.only("pk").delete()
