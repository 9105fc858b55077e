from hashlib import sha256

from django.db import models

from assignments.models import Prompt


class ArticleIndex(models.Model):
    """What the encoder made of one of a prompt's articles. Workers make any that is missing."""

    # Not of a version, so that an edit to the rest of the prompt keeps it.
    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="indexes")
    digest = models.CharField(max_length=64)  # of the article's text
    encoder = models.CharField(max_length=64)  # the version of the pipeline's encoding step
    data = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["digest", "encoder", "prompt"], name="one_index_an_article"
            )
        ]

    def __str__(self) -> str:
        return f"Article index {self.pk}"

    @staticmethod
    def digest_of(text: str) -> str:
        return sha256(text.encode()).hexdigest()
