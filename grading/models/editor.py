"""Work that the prompt editor waits for. The rows are deleted after an hour."""

from django.db import models

from accounts.models import User


class ArticleFile(models.Model):
    """A file on its way to becoming an article's text."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.TextField()
    data = models.BinaryField()  # emptied once read
    text = models.TextField(blank=True)
    ocr = models.BooleanField(default=False)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Article file {self.pk}"


class Trial(models.Model):
    """An unsaved prompt, tried on a sample essay."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    spec = models.JSONField()  # an `assignments.prompts.PromptSpec`
    essay = models.TextField()
    result = models.JSONField(null=True, blank=True)  # a `previews.TrialResult`
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Trial {self.pk}"
