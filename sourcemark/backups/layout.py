"""What a backup holds. It is a zip:

    tables/NAME.jsonl   a row a line, as a JSON object
    files/ID            the bytes of a stored file
    manifest.json       a `Manifest`

Tables are described by the migrations that made them, never by today's models. That is what lets
a later release build the same tables, load them, and migrate them like any other database.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime

from django.db.migrations.state import ProjectState
from django.db.models import Model

from sourcemark.install.schema import Name, in_order

FORMAT = 1
MANIFEST = "manifest.json"
FILES = "assignments_storedfile"
DISCARDED_FILES = "assignments_discardedfile"
# These are about one running server, and would mislead another.
_OF_ONE_SERVER = ("django_session", "grading_worker", DISCARDED_FILES)
_LEFT_OUT = (*_OF_ONE_SERVER, "grading_articleindex")  # which the workers make again


@dataclass(frozen=True)
class Manifest:
    format: int
    release: str
    made_at: datetime
    migrations: list[Name]
    rows: dict[str, int]  # by table
    lost: list[int] = field(default_factory=list)  # files that the object store lacked, saved empty


def table_member(table: str) -> str:
    return f"tables/{table}.jsonl"


def file_member(pk: int) -> str:
    return f"files/{pk}"


def every_table(migrations: Collection[Name]) -> dict[str, type[Model]]:
    state = ProjectState()
    for migration in in_order(migrations):
        state = migration.mutate_state(state, preserve=False)
    models = state.apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if not model._meta.proxy}


def backed_up_tables(migrations: Collection[Name]) -> dict[str, type[Model]]:
    return {name: model for name, model in every_table(migrations).items() if name not in _LEFT_OUT}
