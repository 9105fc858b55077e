from django.db import models

from accounts.models import Student
from assignments.models import Submission


class Response(models.Model):
    """What a student did about one piece of the feedback on a draft."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="+")
    # An essay that was wrongly matched changes hands, and this must not go with it.
    student = models.ForeignKey(Student, models.CASCADE, related_name="+")
    key = models.CharField(max_length=16)  # see `Annotation.key`

    class Meta:
        abstract = True
        constraints = [
            models.UniqueConstraint("submission", "student", "key", name="one_%(class)s_a_key")
        ]

    def __str__(self) -> str:
        return f"{type(self).__name__} {self.pk}"


class Tick(Response):
    """The student says that they have done a next step."""


class Reply(Response):
    """A student's answer to their teacher's comment, or to a note."""

    note = models.TextField()  # as the student read it, since the teacher may reword it
    text = models.TextField()
    sent_at = models.DateTimeField(auto_now=True)
    read = models.BooleanField(default=False)
