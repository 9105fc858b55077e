"""Where one student stands on each of their assignments."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from accounts.models import Student
from assignments.models import Assignment, Submission
from grading.portal.drafts import assignments_for


@dataclass(frozen=True)
class Standing:
    student: Student
    assignment: Assignment
    submissions: list[Submission]  # hidden ones too, so a student's page may only count them
    excused: bool

    @property
    def earlier_class(self) -> bool:
        return self.assignment.classroom_id != self.student.classroom_id

    @property
    def released(self) -> bool:
        return any(hasattr(submission, "release") for submission in self.submissions)

    @property
    def drafts_used(self) -> int:
        return sum(submission.by_student for submission in self.submissions)

    @property
    def closed(self) -> bool:
        return self.earlier_class or self.assignment.classroom.archived

    @property
    def drafts_left(self) -> int:
        return 0 if self.closed else max(0, self.assignment.student_drafts - self.drafts_used)


def standings(student: Student, assignment_id: int | None = None) -> list[Standing]:
    """Where a student stands on each assignment, newest first, or on the one with this id."""
    assignments = assignments_for(student).select_related("classroom", "version")
    if assignment_id is not None:
        assignments = assignments.filter(pk=assignment_id)
    submissions = defaultdict(list)
    handed_in = student.submissions.filter(assignment__in=assignments).select_related("release")
    for submission in handed_in.defer("release__snapshot").order_by("number", "pk"):
        submissions[submission.assignment_id].append(submission)
    excused = set(student.excusals.values_list("assignment", flat=True))
    return [Standing(student, a, submissions[a.pk], a.pk in excused) for a in assignments]


def standings_of_all(
    enrolments: Iterable[Student], assignment_id: int | None = None
) -> list[Standing]:
    """One person's standings in all their classes, newest first, with each assignment once."""
    every = [one for student in enrolments for one in standings(student, assignment_id)]
    # Someone who left a class and was added afresh has two. The present one is kept.
    every.sort(key=lambda one: not one.earlier_class)
    once = {one.assignment.pk: one for one in every}
    return sorted(once.values(), key=lambda one: one.assignment.created_at, reverse=True)
