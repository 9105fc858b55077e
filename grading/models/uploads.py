from functools import cached_property

import msgspec
from django.db import models

from accounts.models import Student, User
from assignments.models import Assignment, StoredFile, Submission
from documents.identity.hints import StudentHint


class Upload(models.Model):
    """Files that were sent together. With a student, it is their own draft."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="uploads")
    by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    student = models.ForeignKey(
        Student, models.CASCADE, null=True, blank=True, related_name="uploads"
    )
    anchors = models.BooleanField(default=False)
    criterion_key = models.CharField(max_length=12, blank=True)  # what a score column scores
    out_of = models.FloatField(null=True, blank=True)  # its top score, if not the criterion's
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Upload {self.pk}"

    @property
    def finished(self) -> bool:
        return not self.unread.exists()


class UnreadFile(models.Model):
    """A file as it was sent. It goes, with its bytes, once everything in it has an item."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="unread")
    name = models.TextField()
    file = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    rest = models.ManyToManyField(StoredFile, related_name="+")  # a large file's later parts
    essay_column = models.TextField(blank=True)
    sheet = models.TextField(blank=True)  # the one table of a workbook that the column is for
    items_read = models.PositiveIntegerField(default=0)  # where a second attempt takes up

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Unread file {self.pk}"


class UploadItem(models.Model):
    """What became of one file or table row.

    Its name is often a student's, so it is deleted with whatever it points to.
    """

    class Outcome(models.TextChoices):
        ADDED = "added", "Added"
        REPEAT = "repeat", "Already here"
        UNMATCHED = "unmatched", "Needs a student"
        QUESTION = "question", "Needs a column"
        FAILED = "failed", "Not read"
        SKIPPED = "skipped", "Skipped"

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="items")
    name = models.TextField()
    outcome = models.CharField(max_length=10, choices=Outcome)
    message = models.TextField(blank=True)
    submission = models.ForeignKey(
        Submission, models.CASCADE, null=True, blank=True, related_name="upload_items"
    )
    student = models.ForeignKey(  # whose file it was, when it made no submission
        Student, models.CASCADE, null=True, blank=True, related_name="upload_items"
    )
    repeats = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="+")
    stored_hint = models.JSONField(default=dict, blank=True)
    # Digests of the text as it was read and of where it came from. No later edit changes them.
    digest = models.CharField(max_length=64, blank=True, db_index=True)
    origin = models.CharField(max_length=64, blank=True)
    by_name = models.BooleanField(default=False)  # matched unasked, on its name alone
    one_of_several = models.BooleanField(default=False)  # the teacher has yet to say which counts
    score = models.FloatField(null=True, blank=True)  # from a score column, until it is imported
    out_of = models.FloatField(null=True, blank=True)  # the maximum that the table gave with it
    # The essay or table, while the item awaits the teacher or its upload is still being read.
    held = models.JSONField(default=dict, blank=True)
    original = models.ForeignKey(
        StoredFile, models.SET_NULL, null=True, blank=True, related_name="+"
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Upload item {self.pk}"

    @cached_property
    def hint(self) -> StudentHint:
        return msgspec.convert(self.stored_hint, StudentHint)


class MoodleNumber(models.Model):
    """A participant number that no essay came with. Moodle gives new ones for each assignment."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="moodle_numbers")
    student = models.ForeignKey(Student, models.CASCADE, related_name="moodle_numbers")
    number = models.CharField(max_length=100)
    from_worksheet = models.BooleanField(default=False)  # otherwise a teacher typed it

    class Meta:
        constraints = [models.UniqueConstraint("assignment", "student", name="one_moodle_number")]

    def __str__(self) -> str:
        return self.number
