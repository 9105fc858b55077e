"""Taking a student off a roster. Their work always goes with them."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.codes import revoke_code
from accounts.enrolments import check_not_enrolled, delete_if_unenrolled
from accounts.locks import lock_student
from accounts.models import Classroom, Student
from grading.intake.matching import match_again
from grading.models import UploadItem

_LEFT = "Left "  # begins the name of the archived class that leavers go to


@transaction.atomic
def move_student(*, student: Student, to: Classroom, excuse: bool = False) -> int:
    """Moves a student to another class. Their code works, and their essays stay where they are.

    `excuse` lets them off what is already due in the new class. Returns from how much.
    """
    check_not_enrolled(student, to)
    # Once they are off the roster, no waiting file could be known for theirs.
    waiting = UploadItem.objects.filter(submission=None, student=None).values("upload__assignment")
    for assignment in student.classroom.assignments.filter(pk__in=waiting).order_by("pk"):
        match_again(assignment=assignment)
    student.classroom = to
    student.save(update_fields=["classroom"])
    return excuse_from_what_is_due(student=student) if excuse else 0


def excuse_from_what_is_due(*, student: Student) -> int:
    """Excuses a newcomer from their class's past assignments, and returns from how many."""
    past = student.classroom.assignments.filter(due_at__lt=timezone.now())
    unwritten = past.exclude(submissions__student=student)
    return sum(a.excusals.get_or_create(student=student)[1] for a in unwritten)


def has_work(student: Student) -> bool:
    kept = (student.submissions, student.working_drafts.exclude(text=""), student.uploads)
    return any(work.exists() for work in kept)


@transaction.atomic
def remove_student(*, student: Student) -> Classroom | None:
    """Deletes a student who has no work. Any other goes to an archived class, which is returned."""
    student = lock_student(student.pk)
    revoke_code(student=student)
    if not has_work(student):
        student.delete()
        delete_if_unenrolled(student.user)
        return None
    student.classroom = _leavers_of(student.classroom)
    student.save(update_fields=["classroom"])
    return student.classroom


def leavers_from(classroom: Classroom) -> QuerySet[Student]:
    """Those who were removed from this class, and kept for the sake of their work in it."""
    kept = Student.objects.filter(classroom__archived=True, classroom__name__startswith=_LEFT)
    return kept.filter(
        Q(submissions__assignment__classroom=classroom)
        | Q(working_drafts__assignment__classroom=classroom)
        | Q(uploads__assignment__classroom=classroom)
    )


def _leavers_of(classroom: Classroom) -> Classroom:
    if classroom.archived and classroom.name.startswith(_LEFT):
        return classroom
    name, teachers = (_LEFT + classroom.name)[:200], set(classroom.teachers.all())
    for leavers in Classroom.objects.filter(name=name, archived=True):
        if set(leavers.teachers.all()) == teachers:
            return leavers
    leavers = Classroom.objects.create(name=name, archived=True)
    leavers.teachers.set(teachers)
    return leavers
