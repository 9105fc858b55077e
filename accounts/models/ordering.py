"""One order of names for every list. A database's own puts Élodie after Zoe, or depends on it."""

from typing import Any

from django.db import models

from documents.identity.names import name_order


class NameOrderField(models.TextField):  # type: ignore[type-arg]
    """Follows the row's `name` whenever it is written, by `bulk_create` too."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        return name_order(model_instance.name)


class SortedByName(models.Model):
    sort_name = NameOrderField(default="", editable=False)

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        if "name" in (fields := options.get("update_fields") or ()):
            options["update_fields"] = [*fields, "sort_name"]
        super().save(**options)
