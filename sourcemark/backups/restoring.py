"""Loads a backup in one transaction, so that a failure leaves the database as it was."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO
from uuid import UUID

import msgspec
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.core.management.sql import emit_post_migrate_signal
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import DateField, Model

from accounts.errors import Refused
from assignments.files import discard_objects
from grading.submissions.regrading import regrade_outdated
from sourcemark.backups import layout
from sourcemark.install.schema import applied_migrations, from_a_later_release, in_order

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, NotImplementedError, RuntimeError)
_MISFIT = (msgspec.MsgspecError, ValidationError, DataError, IntegrityError, TypeError, ValueError)


def restore(
    *, source: IO[bytes], replace: bool = False, incomplete: bool = False
) -> layout.Manifest:
    with _damage_reported(), zipfile.ZipFile(source) as archive:
        manifest = _manifest(archive)
        if manifest.lost and not incomplete:
            raise Refused(
                f"The object store lacked {len(manifest.lost):,} of the files when this backup was "
                "made. Use another backup, or add --incomplete to restore those files empty."
            )
        # SQLite can only turn its checks off outside a transaction. They are run before the end.
        with connection.constraint_checks_disabled(), transaction.atomic():
            objects = _clear(replace)
            _migrate(in_order(manifest.migrations))
            _load(archive, manifest)
            executor = MigrationExecutor(connection)
            _migrate(
                [step[0] for step in executor.migration_plan(executor.loader.graph.leaf_nodes())]
            )
            ContentType.objects.clear_cache()
            emit_post_migrate_signal(0, False, connection.alias)
            discard_objects(objects)
            regrade_outdated()
    return manifest


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Refused(
            "This is not a Sourcemark backup, or it is damaged or cut short. Nothing was changed."
        ) from error
    except _MISFIT as error:
        cause = str(error).partition("\n")[0]
        raise Refused(
            f"The backup does not fit its tables ({cause}). Nothing was changed."
        ) from error


def _manifest(archive: zipfile.ZipFile) -> layout.Manifest:
    fields = msgspec.json.decode(archive.read(layout.MANIFEST), type=dict)
    if fields["format"] == layout.FORMAT:
        manifest = msgspec.convert(fields, layout.Manifest)
        if not from_a_later_release(manifest.migrations):
            return manifest
    raise Refused(f"Sourcemark {fields['release']} made this backup. Upgrade, then restore it.")


def _clear(replace: bool) -> list[UUID]:
    """Drops our tables, and returns the keys of the objects that their files had."""
    applied = applied_migrations()
    if from_a_later_release(applied):
        raise Refused("A later release of Sourcemark made this database. Use an empty one.")
    tables = layout.every_table(applied)
    in_use = [tables[name] for name in ("accounts_user", "accounts_classroom") if name in tables]
    if not replace and any(model._base_manager.exists() for model in in_use):
        raise Refused("The database is not empty. Add --replace to delete everything in it.")
    with_keys = [tables[name] for name in (layout.FILES, layout.DISCARDED_FILES) if name in tables]
    keys = [row.key for model in with_keys for row in model._base_manager.only("key")]  # type: ignore[attr-defined]
    present = set(connection.introspection.table_names())
    with connection.schema_editor() as editor:
        for table in present & {*tables, MigrationRecorder.Migration._meta.db_table}:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    return keys


def _migrate(migrations: list[Migration]) -> None:
    def settle(*progress: object) -> None:
        # PostgreSQL will not alter a table whose checks are still deferred.
        if connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, settle)
    own = executor.loader.disk_migrations
    executor.migrate([], plan=[(own[one.app_label, one.name], False) for one in migrations])


def _load(archive: zipfile.ZipFile, manifest: layout.Manifest) -> None:
    tables = layout.backed_up_tables(manifest.migrations)
    if tables.keys() != manifest.rows.keys():
        raise ValueError("it lists other tables than its migrations make")
    for table, model in tables.items():
        rows, size = _rows(archive, table, model), 1 if table == layout.FILES else 200
        while batch := list(islice(rows, size)):
            model._base_manager.bulk_create(batch)
        if model._base_manager.count() != manifest.rows[table]:
            raise ValueError(f"{table} should have {manifest.rows[table]} rows")
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)


def _rows(archive: zipfile.ZipFile, table: str, model: type[Model]) -> Iterator[Model]:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    for field in fields.values():
        if isinstance(field, DateField):  # the migrations' copy of the model, not the app's
            field.auto_now = field.auto_now_add = False
    with archive.open(layout.table_member(table)) as lines:
        for line in lines:
            row = msgspec.json.decode(line, type=dict)
            values = {name: fields[name].to_python(value) for name, value in row.items()}
            if table == layout.FILES:
                values["data"] = archive.read(layout.file_member(row["id"]))
            yield model(**values)
