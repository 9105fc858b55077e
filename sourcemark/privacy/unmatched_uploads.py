"""Uploaded files that belong to no student yet, but whose names point to one."""

from dataclasses import dataclass, field
from itertools import groupby

from django.db.models import Q

from accounts.models import Student
from documents.identity.lms import hint_from_path
from grading.intake.roster_match import Roll
from grading.models import UploadItem

Outcome = UploadItem.Outcome


@dataclass
class UnmatchedUploads:
    theirs: list[UploadItem] = field(default_factory=list)  # as the roster now stands
    perhaps: list[UploadItem] = field(default_factory=list)  # a like name, or a namesake's


def unmatched_uploads_of(student: Student) -> UnmatchedUploads:
    items = UploadItem.objects.filter(
        Q(outcome=Outcome.UNMATCHED) | Q(outcome=Outcome.FAILED, student=None),
        upload__assignment__classroom=student.classroom_id,
        upload__anchors=False,
    ).select_related("upload__assignment")
    # A namesake may have left the class since, which makes the name no surer.
    namesakes = Student.objects.filter(name__iexact=student.name).exclude(pk=student.pk).exists()
    found = UnmatchedUploads()
    in_order = items.order_by("upload__assignment_id", "pk")
    for assignment, waiting in groupby(in_order, lambda item: item.upload.assignment):
        roll = Roll(assignment)
        for item in waiting:
            match = roll.match(item.hint if item.stored_hint else hint_from_path(item.name))
            if match.key == student.pk and not (namesakes and match.by in ("name", "guess")):
                found.theirs.append(item)
            elif student.pk in match.candidates:
                found.perhaps.append(item)
    return found
