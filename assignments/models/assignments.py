from django.db import models
from django.utils import timezone

from accounts.models import Classroom, Student, User
from assignments.models.prompts import PromptVersion
from mlcore.task import Passage


class Assignment(models.Model):
    """A prompt version, set for a class."""

    class LanguageMarks(models.TextChoices):
        CORRECTIONS = "corrections", "Mark a few slips, with corrections"
        HINTS = "hints", "Mark a few slips, and leave the corrections for the student to find"
        OFF = "off", "No language marks"

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="assignments")
    version = models.ForeignKey(PromptVersion, models.PROTECT, related_name="assignments")
    # Scores given here teach this teacher's scorer, whichever co-teacher gave them.
    teacher = models.ForeignKey(User, models.PROTECT, related_name="assignments")
    # The same in the sections of an assignment that was set for several classes.
    together = models.UUIDField(null=True, blank=True, db_index=True)
    title = models.CharField(max_length=200)
    due_at = models.DateTimeField(null=True, blank=True)
    student_drafts = models.PositiveSmallIntegerField(
        default=0, help_text="How many drafts a student may hand in for automatic feedback."
    )
    language_marks = models.CharField(
        max_length=12, choices=LanguageMarks, default=LanguageMarks.CORRECTIONS
    )
    directions = models.TextField(blank=True, help_text="Template text to set aside from essays.")
    # [article, start, end] triples. Null until a worker has derived them.
    main_points = models.JSONField(null=True, blank=True)
    points_possible = models.FloatField(default=100)
    conversion = models.JSONField(default=list, blank=True)  # [rubric score, grade] pairs
    edited_by = models.JSONField(default=dict, blank=True)  # a user's id, by the setting's name
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-created_at", "-id"]

    def __str__(self) -> str:
        return self.title

    @property
    def due_later(self) -> bool:
        return self.due_at is not None and self.due_at > timezone.now()

    @property
    def points(self) -> list[Passage]:
        return [Passage(*point) for point in self.main_points or ()]


class Excusal(models.Model):
    """The student need not hand this assignment in."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="excusals")
    student = models.ForeignKey(Student, models.CASCADE, related_name="excusals")

    class Meta:
        constraints = [models.UniqueConstraint("assignment", "student", name="excused_once")]

    def __str__(self) -> str:
        return f"Excusal {self.pk}"


class Waiver(models.Model):
    """The student need not meet one requirement."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="waivers")
    student = models.ForeignKey(Student, models.CASCADE, related_name="waivers")
    requirement_key = models.CharField(max_length=12)

    class Meta:
        constraints = [
            models.UniqueConstraint("assignment", "student", "requirement_key", name="waived_once")
        ]

    def __str__(self) -> str:
        return f"Waiver {self.pk}"
