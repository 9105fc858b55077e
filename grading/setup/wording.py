"""The age or level that a class's feedback is worded for."""

from django.db import transaction

from accounts.models import Classroom
from grading.models import Release


@transaction.atomic
def set_level(*, classroom: Classroom, level: str) -> None:
    """What is released stays as it is until it is released again."""
    classroom.level = level
    if Classroom.objects.filter(pk=classroom.pk).exclude(level=level).update(level=level):
        Release.objects.filter(submission__assignment__classroom=classroom).update(outdated=True)
