from django.db import models

from accounts.models import Student, User
from assignments.models.assignments import Assignment
from assignments.models.files import StoredFile


class Submission(models.Model):
    """One draft by one student. With no student it is an anchor: an example to learn from."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="submissions")
    student = models.ForeignKey(
        Student, models.CASCADE, null=True, blank=True, related_name="submissions"
    )
    number = models.PositiveIntegerField(default=1)  # first draft, second draft
    counts = models.BooleanField(default=True)  # the draft that is marked and exported
    revision = models.OneToOneField("Revision", models.SET_NULL, null=True, related_name="+")
    by_student = models.BooleanField(default=False)
    late = models.BooleanField(default=False)
    filename = models.TextField(blank=True)
    original = models.ForeignKey(
        StoredFile, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)
    opened_at = models.DateTimeField(null=True, blank=True)  # when a teacher first looked

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                "assignment", "student", condition=models.Q(counts=True), name="one_draft_counts"
            ),
        ]

    def __str__(self) -> str:
        return f"Submission {self.pk}"

    @property
    def text(self) -> str:
        """The present text. Empty for a picture of handwriting, which is marked by eye."""
        return self.revision.text if self.revision else ""

    @property
    def warnings(self) -> list[str]:
        return list(self.revision.warnings) if self.revision else []


class Revision(models.Model):
    """A submission's text. Never changed: every span is a pair of offsets into it."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="revisions")
    text = models.TextField()
    set_aside = models.TextField(blank=True)  # the heading and the template's directions
    with_directions = models.TextField(blank=True)  # the text before any were set aside
    word_count = models.PositiveIntegerField()
    ocr = models.BooleanField(default=False)
    warnings = models.JSONField(default=list, blank=True)  # why to check it against the file
    corrected_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Revision {self.pk}"


class WorkingDraft(models.Model):
    """What a student has typed and not yet handed in."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="working_drafts")
    student = models.ForeignKey(Student, models.CASCADE, related_name="working_drafts")
    text = models.TextField(blank=True)
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint("assignment", "student", name="one_working_draft")]

    def __str__(self) -> str:
        return f"Working draft {self.pk}"
