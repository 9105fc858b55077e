import uuid

from django.db import models


class StoredFile(models.Model):
    """Bytes that every host can reach. Written and read through `assignments.files`."""

    name = models.TextField()
    data = models.BinaryField(null=True)  # null once the bytes have moved to the object store
    key = models.UUIDField(default=uuid.uuid4, editable=False)  # their name there
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["created_at"], condition=models.Q(data__isnull=False), name="in_database"
            )
        ]

    def __str__(self) -> str:
        return self.name


class DiscardedFile(models.Model):
    """A deleted file whose bytes have yet to be deleted from the object store."""

    key = models.UUIDField()

    def __str__(self) -> str:
        return str(self.key)
