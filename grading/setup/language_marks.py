"""Whether students see language marks, for an assignment and for one student."""

from django.db import transaction

from accounts.models import Student, User
from accounts.versions import Gone, check_version
from assignments.locks import lock_assignment
from assignments.models import Assignment
from grading.models import Release
from grading.setup.editors import credit


@transaction.atomic
def set_for_assignment(
    *, assignment: Assignment, showing: str, by: User, seen: str | None = None
) -> None:
    """What is released stays as it is until it is released again."""
    if not (present := lock_assignment(assignment.pk)):
        raise Gone("This assignment has been deleted.")
    if showing != present.language_marks:
        message = "Not saved. The language marks have been changed since you opened the page."
        check_version(seen, present.language_marks, message)
    credit(present, by, {"language_marks": showing})
    assignment.language_marks = showing
    changed = Assignment.objects.filter(pk=assignment.pk).exclude(language_marks=showing)
    if changed.update(language_marks=showing):
        Release.objects.filter(submission__assignment=assignment).update(outdated=True)


@transaction.atomic
def set_for_student(*, student: Student, on: bool) -> None:
    student.language_marks = on
    if Student.objects.filter(pk=student.pk, language_marks=not on).update(language_marks=on):
        Release.objects.filter(submission__student=student).update(outdated=True)
