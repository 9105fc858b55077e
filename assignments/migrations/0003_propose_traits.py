"""Gives each stored criterion the trait that its wording suggests. No score or grade moves."""

from typing import Any

from django.db import migrations

from assignments.rubrics.totals import upgraded_weights
from mlcore.traits import propose_trait


def propose(apps: Any, schema_editor: Any) -> None:
    for version in apps.get_model("assignments", "PromptVersion").objects.all():
        rubric = list(version.criteria.all())
        for criterion, weight in zip(rubric, upgraded_weights(rubric), strict=True):
            if criterion.basis != "requirements":
                descriptors = [text for _, text in criterion.levels]
                criterion.trait = propose_trait(criterion.name, descriptors) or ""
            criterion.weight = weight
            criterion.save(update_fields=["trait", "weight"])


class Migration(migrations.Migration):
    dependencies = [
        ("assignments", "0002_additions"),
        ("grading", "0003_conversions"),  # which keeps the Moodle numbers
    ]

    operations = [
        migrations.RemoveField("submission", "moodle_id"),
        migrations.RunPython(propose, migrations.RunPython.noop),
    ]
