from django.db import models


class StoredFile(models.Model):
    """Bytes that every host can reach. Written and read through `assignments.files`."""

    name = models.TextField()
    data = models.BinaryField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
