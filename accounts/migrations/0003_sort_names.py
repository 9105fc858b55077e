"""Gives each stored class and person the name that lists are sorted by."""

from typing import Any

from django.db import migrations

from documents.identity.names import name_order


def fill(apps: Any, schema_editor: Any) -> None:
    for name in ("Classroom", "Student", "User"):
        rows = apps.get_model("accounts", name).objects.using(schema_editor.connection.alias)
        named = list(rows.exclude(name="").only("name"))
        for row in named:
            row.sort_name = name_order(row.name)
        rows.bulk_update(named, ["sort_name"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_additions")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
