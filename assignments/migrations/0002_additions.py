"""The tables and columns that 0.2.0 adds."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_additions"), ("assignments", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="edited_by",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="prompt",
            name="edited_by",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="criterion",
            name="description",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="criterion",
            name="trait",
            field=models.CharField(
                blank=True,
                choices=[
                    ("overall", "overall"),
                    ("claim", "claim"),
                    ("evidence", "evidence"),
                    ("reasoning", "reasoning"),
                    ("organisation", "organisation"),
                    ("cohesion", "cohesion"),
                    ("vocabulary", "vocabulary"),
                    ("sentence_structure", "sentence_structure"),
                    ("grammar", "grammar"),
                    ("conventions", "conventions"),
                    ("task_completion", "task_completion"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="promptversion",
            name="writing",
            field=models.CharField(
                blank=True,
                choices=[
                    ("short_answer", "short_answer"),
                    ("paragraph", "paragraph"),
                    ("essay", "essay"),
                ],
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="SavedRubric",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("criteria", models.JSONField()),
                (
                    "shared",
                    models.BooleanField(default=False, help_text="Every teacher can use it."),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rubrics",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["name", "id"],
            },
        ),
        migrations.AddField(
            model_name="requirement",
            name="kind",
            field=models.CharField(
                blank=True,
                choices=[
                    ("content", "content"),
                    ("element", "element"),
                    ("evidence", "evidence"),
                    ("citation", "citation"),
                    ("count", "count"),
                    ("wording", "wording"),
                    ("teacher", "teacher"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="warnings",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="assignment",
            name="language_marks",
            field=models.CharField(
                choices=[
                    ("corrections", "Mark a few slips, with corrections"),
                    (
                        "hints",
                        "Mark a few slips, and leave the corrections for the student to find",
                    ),
                    ("off", "No language marks"),
                ],
                default="corrections",
                max_length=12,
            ),
        ),
        migrations.CreateModel(
            name="PromptPicture",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                ("key", models.UUIDField(db_index=True)),
                ("description", models.TextField()),
                (
                    "file",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="assignments.storedfile",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pictures",
                        to="assignments.promptversion",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.AddField(
            model_name="assignment",
            name="together",
            field=models.UUIDField(blank=True, db_index=True, null=True),
        ),
    ]
