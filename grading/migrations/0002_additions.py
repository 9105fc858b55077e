"""The tables and columns that 0.2.0 adds."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("assignments", "0002_additions"), ("grading", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="suggestion",
            name="reasons",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="assessment",
            name="others",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="assessment",
            name="versions",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="upload",
            name="out_of",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="uploaditem",
            name="by_name",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="MoodleNumber",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.CharField(max_length=100)),
                ("from_worksheet", models.BooleanField(default=False)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="moodle_numbers",
                        to="assignments.assignment",
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="moodle_numbers",
                        to="accounts.student",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("assignment"), models.F("student"), name="one_moodle_number"
                    )
                ],
            },
        ),
        migrations.AddField("release", "outdated", models.BooleanField(default=False)),
        migrations.AddField(
            model_name="job",
            name="size",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="inputs",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="worker",
            name="restart_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="unreadfile",
            name="rest",
            field=models.ManyToManyField(related_name="+", to="assignments.storedfile"),
        ),
        migrations.AddField(
            model_name="uploaditem",
            name="out_of",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField("review", "authors", models.JSONField(blank=True, default=dict)),
        migrations.AddField(
            "review", "before_verdicts", models.JSONField(blank=True, default=dict)
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                ("width", models.PositiveIntegerField()),
                ("height", models.PositiveIntegerField()),
                ("name", models.TextField()),
                ("read", models.JSONField(blank=True, default=dict)),
                (
                    "item",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="grading.uploaditem",
                    ),
                ),
                (
                    "original",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="assignments.storedfile",
                    ),
                ),
                (
                    "picture",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="assignments.storedfile",
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="assignments.submission",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="Reply",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=16)),
                ("note", models.TextField()),
                ("text", models.TextField()),
                ("sent_at", models.DateTimeField(auto_now=True)),
                ("read", models.BooleanField(default=False)),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="accounts.student",
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="assignments.submission",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(
                        models.F("submission"),
                        models.F("student"),
                        models.F("key"),
                        name="one_reply_a_key",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Tick",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=16)),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="accounts.student",
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="assignments.submission",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(
                        models.F("submission"),
                        models.F("student"),
                        models.F("key"),
                        name="one_tick_a_key",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ArticleIndex",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                ("encoder", models.CharField(max_length=64)),
                ("data", models.BinaryField()),
                (
                    "prompt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="indexes",
                        to="assignments.prompt",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("digest", "encoder", "prompt"), name="one_index_an_article"
                    )
                ],
            },
        ),
    ]
