"""Compares the migrations that a database has had with this release's."""

from collections.abc import Collection
from functools import cache

from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

Name = tuple[str, str]  # of an app and one of its migrations


@cache
def _loader() -> MigrationLoader:
    return MigrationLoader(None)


def applied_migrations() -> set[Name]:
    return set(MigrationRecorder(connection).applied_migrations())


def pending_migrations() -> set[Name]:
    return set(_loader().graph.nodes) - applied_migrations()


def from_a_later_release(names: Collection[Name]) -> bool:
    migrations = _loader().disk_migrations
    squashed = {old for migration in migrations.values() for old in migration.replaces}
    return bool(set(names) - set(migrations) - squashed)


def in_order(names: Collection[Name]) -> list[Migration]:
    """The migrations that build the tables of a database to which these were applied."""
    graph = _loader().graph
    every = dict.fromkeys(name for leaf in graph.leaf_nodes() for name in graph.forwards_plan(leaf))
    migrations = [_loader().disk_migrations[name] for name in every]
    return [m for m in migrations if set(m.replaces or [(m.app_label, m.name)]) <= set(names)]
