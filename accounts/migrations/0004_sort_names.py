from typing import Any

import accounts.models.ordering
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

    dependencies = [
        ('accounts', '0003_language_marks'),
    ]

    operations = [
        migrations.AlterModelOptions(
            name='classroom',
            options={'ordering': ['sort_name', 'id']},
        ),
        migrations.AlterModelOptions(
            name='student',
            options={'ordering': ['sort_name', 'id']},
        ),
        migrations.AddField(
            model_name='classroom',
            name='sort_name',
            field=accounts.models.ordering.NameOrderField(default='', editable=False),
        ),
        migrations.AddField(
            model_name='student',
            name='sort_name',
            field=accounts.models.ordering.NameOrderField(default='', editable=False),
        ),
        migrations.AddField(
            model_name='user',
            name='sort_name',
            field=accounts.models.ordering.NameOrderField(default='', editable=False),
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
