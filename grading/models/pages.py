from django.db import models

from assignments.models import StoredFile, Submission
from grading.models.uploads import UploadItem


class Page(models.Model):
    """A picture of one page of an essay. It belongs to an upload item until that has a student."""

    submission = models.ForeignKey(
        Submission, models.CASCADE, null=True, blank=True, related_name="pages"
    )
    item = models.ForeignKey(
        UploadItem, models.CASCADE, null=True, blank=True, related_name="pages"
    )
    position = models.PositiveSmallIntegerField()
    picture = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    # The file that it is a page of, its name in the upload, and what OCR read in the whole file.
    original = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    name = models.TextField()
    read = models.JSONField(default=dict, blank=True)  # only on the file's first page

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return f"Page {self.pk}"
