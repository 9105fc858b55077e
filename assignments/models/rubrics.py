from django.db import models

from accounts.models import User


class SavedRubric(models.Model):
    """A rubric to start prompts from. A prompt takes a copy, so a later edit moves no score."""

    owner = models.ForeignKey(User, models.PROTECT, related_name="rubrics")
    name = models.CharField(max_length=200)
    criteria = models.JSONField()  # of `assignments.prompts.CriterionSpec`
    shared = models.BooleanField(default=False, help_text="Every teacher can use it.")
    version = models.PositiveIntegerField(default=1)  # counts saves, to detect a second editor

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name
