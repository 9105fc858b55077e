from django.db import models

from accounts.models import User
from assignments.models import Prompt, StoredFile, Submission


class TrainedScorer(models.Model):
    """One training run for a criterion of one teacher's use of a prompt, and its result."""

    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="scorers")
    teacher = models.ForeignKey(  # none when an admin has pooled the prompt
        User, models.CASCADE, null=True, blank=True, related_name="scorers"
    )
    criterion_key = models.CharField(max_length=12)
    weights = models.ForeignKey(
        StoredFile, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    features_version = models.PositiveSmallIntegerField(default=0)
    learnt_from = models.ManyToManyField(Submission, related_name="scorers", blank=True)
    examples = models.PositiveIntegerField(default=0)  # how many scored essays the run had
    qwk = models.FloatField(null=True, blank=True)
    present_qwk = models.FloatField(null=True, blank=True)  # of the scorer it had to beat
    held_out = models.PositiveIntegerField(default=0)
    active = models.BooleanField(default=False)
    message = models.TextField(blank=True)  # why the run came to nothing
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Trained scorer {self.pk}"
