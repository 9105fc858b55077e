"""Apart from the last, since PostgreSQL will not alter a table whose rows it has just changed."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("grading", "0003_conversions")]

    operations = [migrations.RemoveField("release", "review_version")]
