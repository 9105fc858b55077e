from django.db import models

from accounts.models import User
from assignments.models import Revision, Submission


class Review(models.Model):
    """The teacher's side of a submission. No worker ever changes one."""

    submission = models.OneToOneField(Submission, models.CASCADE, related_name="review")
    revision = models.ForeignKey(  # the text that the offsets below belong to
        Revision, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    edits = models.JSONField(default=dict, blank=True)  # a `grading.feedback.content.Edits`
    # Goes up with each save, so that a second teacher's stale page is noticed.
    version = models.PositiveIntegerField(default=0)
    updated_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    authors = models.JSONField(default=dict, blank=True)  # see `grading.review.authors`
    # The suggested scores, by criterion key, before the teacher's first verdict could move them.
    before_verdicts = models.JSONField(default=dict, blank=True)
    updated_at = models.DateTimeField(auto_now=True)
    confirmed_at = models.DateTimeField(null=True, blank=True)  # every criterion has a score

    def __str__(self) -> str:
        return f"Review {self.pk}"


class Score(models.Model):
    """A confirmed score for one criterion."""

    class How(models.TextChoices):
        TEACHER = "teacher", "confirmed"
        BULK = "bulk", "accepted in bulk"  # neither training data nor agreement
        IMPORTED = "imported", "imported"

    review = models.ForeignKey(Review, models.CASCADE, related_name="scores")
    # No index: a key is shared by every class on the prompt, and SQLite would read them all.
    criterion_key = models.CharField(max_length=12)
    value = models.FloatField()
    how = models.CharField(max_length=10, choices=How)
    # What was suggested before the first score was given, for the agreement report.
    suggested = models.FloatField(null=True, blank=True)
    suggested_by = models.CharField(max_length=20, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("review", "criterion_key", name="one_score")]

    def __str__(self) -> str:
        return f"Score {self.pk}"


class Release(models.Model):
    """What the student was given. It stays as it is until a teacher releases again."""

    submission = models.OneToOneField(Submission, models.CASCADE, related_name="release")
    snapshot = models.JSONField()  # a `grading.feedback.content.Feedback`
    outdated = models.BooleanField(default=False)  # releasing again would show something new
    released_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Release {self.pk}"


class Event(models.Model):
    """A line of a submission's history."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="events")
    by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    description = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.description


class SavedComment(models.Model):
    teacher = models.ForeignKey(User, models.CASCADE, related_name="saved_comments")
    text = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text
