"""How the database's tables stand against this release's migrations."""

from functools import cache

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

Migration = tuple[str, str]  # app and name


@cache
def known_migrations() -> frozenset[Migration]:
    return frozenset(MigrationLoader(None).disk_migrations)


def applied_migrations() -> frozenset[Migration]:
    return frozenset(MigrationRecorder(connection).applied_migrations())


def pending_migrations() -> frozenset[Migration]:
    return known_migrations() - applied_migrations()
