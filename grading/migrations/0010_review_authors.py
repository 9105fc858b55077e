from typing import Any

from django.db import migrations, models


def credit_last_editors(apps: Any, schema_editor: Any) -> None:
    reviews = apps.get_model("grading", "Review").objects
    for pk in set(reviews.exclude(updated_by=None).values_list("updated_by", flat=True)):
        reviews.filter(updated_by=pk).update(authors={"*": [pk]})


class Migration(migrations.Migration):
    dependencies = [("grading", "0009_upload_parts")]

    operations = [
        migrations.AddField("review", "authors", models.JSONField(blank=True, default=dict)),
        migrations.AddField("review", "before_verdicts", models.JSONField(blank=True, default=dict)),
        migrations.RunPython(credit_last_editors, migrations.RunPython.noop),
    ]
