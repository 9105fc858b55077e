"""The tables and columns that 0.2.0 adds."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import accounts.models.ordering


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]

    operations = [
        migrations.AlterField(
            model_name="student",
            name="user",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="enrolments",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("issuer", models.CharField(max_length=500)),
                ("subject", models.CharField(max_length=255)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="identities",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "identities",
                "constraints": [
                    models.UniqueConstraint(
                        models.F("issuer"), models.F("subject"), name="identity_has_one_user"
                    ),
                    models.UniqueConstraint(
                        models.F("issuer"), models.F("user"), name="one_identity_from_an_issuer"
                    ),
                ],
            },
        ),
        migrations.AddField(
            model_name="student",
            name="language_marks",
            field=models.BooleanField(default=True),
        ),
        migrations.AlterModelOptions(
            name="classroom",
            options={"ordering": ["sort_name", "id"]},
        ),
        migrations.AlterModelOptions(
            name="student",
            options={"ordering": ["sort_name", "id"]},
        ),
        migrations.AddField(
            model_name="classroom",
            name="sort_name",
            field=accounts.models.ordering.NameOrderField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="student",
            name="sort_name",
            field=accounts.models.ordering.NameOrderField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="user",
            name="sort_name",
            field=accounts.models.ordering.NameOrderField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="classroom",
            name="level",
            field=models.CharField(
                choices=[
                    ("simple", "Under 11, or learning English"),
                    ("standard", "Ages 11 to 14"),
                    ("advanced", "Ages 15 and over"),
                ],
                default="standard",
                max_length=10,
            ),
        ),
    ]
