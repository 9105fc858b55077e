from django.apps import apps

from assignments.files import read_file
from assignments.models import StoredFile


def contents():
    """Every row of every table, with each file's bytes wherever they are kept."""
    models = apps.get_models(include_auto_created=True)
    tables = {m._meta.label: list(m._base_manager.order_by("pk").values()) for m in models}
    tables["assignments.StoredFile"] = [
        (file.pk, file.name, file.created_at, read_file(file))
        for file in StoredFile.objects.order_by("pk")
    ]
    return tables
