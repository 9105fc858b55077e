"""Row locks on people and classes. Each lasts until the transaction ends.

A transaction takes its locks in this order, and several of one kind by id, so that no two can
wait for each other:

    admins, classroom, prompt, assignment, student, submission, job

`assignments.locks` has the others. A job's row is locked by writing it. SQLite needs none of
them, since it lets in one writer at a time.
"""

from django.db.models import QuerySet

from accounts.models import Classroom, Role, Student, User


def lock_admins() -> list[User]:
    """Locks the active admins, so that two cannot each remove the other."""
    admins = User.objects.filter(role=Role.ADMIN, is_active=True)
    return list(admins.order_by("pk").select_for_update(no_key=True))


def lock_classroom(pk: int) -> Classroom:
    """Locks a class's lists of students and teachers."""
    return Classroom.objects.select_for_update(no_key=True).get(pk=pk)


def lock_student(pk: int) -> Student:
    """Locks a student's record and code, and holds back new work in their name."""
    return Student.objects.select_for_update().get(pk=pk)


def lock_students(students: QuerySet[Student]) -> list[Student]:
    return list(students.order_by("pk").select_for_update(of=["self"]))
