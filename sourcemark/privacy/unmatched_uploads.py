"""Uploaded files that belong to no student yet, but whose names point to one."""

from collections.abc import Container
from dataclasses import dataclass, field
from itertools import groupby

from django.db.models import Q

from accounts.enrolments import enrolments_of
from accounts.models import Student
from documents.identity.lms import hint_from_path
from grading.intake.roster_match import Roll
from grading.models import UploadItem

Outcome = UploadItem.Outcome


@dataclass
class UnmatchedUploads:
    theirs: list[UploadItem] = field(default_factory=list)  # as the roster now stands
    perhaps: list[UploadItem] = field(default_factory=list)  # a like name, or a namesake's

    def including(self, ticked: Container[int]) -> list[UploadItem]:
        """The files that are surely the student's, and the doubtful ones whose ids were ticked."""
        return self.theirs + [item for item in self.perhaps if item.pk in ticked]


def unmatched_uploads_of(*students: Student) -> UnmatchedUploads:
    found = UnmatchedUploads()
    for student in students:
        _add_those_of(student, found)
    return found


def _add_those_of(student: Student, found: UnmatchedUploads) -> None:
    items = UploadItem.objects.filter(
        Q(outcome=Outcome.UNMATCHED) | Q(outcome=Outcome.FAILED, student=None),
        upload__assignment__classroom=student.classroom_id,
        upload__anchors=False,
    ).select_related("upload__assignment")
    # A namesake may have left the class since, which makes the name no surer.
    others = Student.objects.exclude(pk__in=enrolments_of(student))
    namesakes = others.filter(name__iexact=student.name).exists()
    in_order = items.order_by("upload__assignment_id", "pk")
    for assignment, waiting in groupby(in_order, lambda item: item.upload.assignment):
        roll = Roll(assignment)
        for item in waiting:
            match = roll.match(item.hint if item.stored_hint else hint_from_path(item.name))
            if match.key == student.pk and not (namesakes and match.by in ("name", "guess")):
                found.theirs.append(item)
            elif student.pk in match.candidates:
                found.perhaps.append(item)
