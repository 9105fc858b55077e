"""One student in several classes.

A `Student` is an enrolment: a row on one class's roster, which work points at. The person is the
`User` that their enrolments share. Enrolments are joined only by a teacher or by an outside
identity, never because their details look alike.
"""

import secrets

from django.db import transaction
from django.db.models import QuerySet

from accounts.classes import ROSTER_IDS
from accounts.errors import Refused
from accounts.locks import lock_student
from accounts.models import Classroom, Role, Student, User
from accounts.sessions import sign_out_everywhere
from documents.identity.names import same_name

ACCOMMODATIONS = ("machine_scores", "language_marks")  # switches that follow them to a new class
_DETAILS = ("name", *ROSTER_IDS, *ACCOMMODATIONS)


def enrolments_of(student: Student) -> QuerySet[Student]:
    """Every enrolment of the same person, this one included."""
    if student.user_id is None:
        return Student.objects.filter(pk=student.pk)
    return Student.objects.filter(user=student.user_id)


def look_alikes(student: Student, among: QuerySet[Classroom]) -> list[Student]:
    """Students in other classes who share a name or an id with this one, for a teacher to judge."""
    elsewhere = among.exclude(students__in=enrolments_of(student))
    ids = {field: value.casefold() for field in ROSTER_IDS if (value := getattr(student, field))}
    return [
        other
        for other in Student.objects.filter(classroom__in=elsewhere).select_related("classroom")
        if same_name(other.name, student.name)
        or any(getattr(other, field).casefold() == value for field, value in ids.items())
    ]


@transaction.atomic
def person_of(student: Student) -> User:
    """Locks the enrolment and returns its user, whom it creates if there is none."""
    user = lock_student(student.pk).user
    if user is None:
        username = f"student-{secrets.token_hex(8)}"
        user = User.objects.create_user(username, role=Role.STUDENT)
        Student.objects.filter(pk=student.pk).update(user=user)
    student.user = user
    return user


@transaction.atomic
def enrol(*, student: Student, classroom: Classroom) -> Student:
    """Puts the student in another class as well, with their details and none of their work."""
    person = person_of(student)
    check_not_enrolled(student, classroom)
    details = {field: getattr(student, field) for field in _DETAILS}
    return classroom.students.create(user=person, **details)


def check_not_enrolled(student: Student, classroom: Classroom) -> None:
    if enrolments_of(student).filter(classroom=classroom).exists():
        raise Refused(f"{student} is in {classroom} already.")


@transaction.atomic
def join(*, student: Student, person: User) -> None:
    """Makes the student and this user one person, with the classes, codes and accounts of both."""
    other = person_of(student)
    if other == person:
        return
    if not person.is_student:
        raise Refused(f"That account is a teacher’s, so it cannot be {student}’s.")
    if both := other.enrolments.filter(classroom__students__user=person).first():
        raise Refused(f"They would be in {both.classroom} twice. Remove one of the two first.")
    if other.identities.filter(issuer__in=person.identities.values("issuer")).exists():
        raise Refused(f"{student} has a different school account already.")
    other.enrolments.update(user=person)
    other.identities.update(user=person)
    other.delete()
    student.user = person


@transaction.atomic
def separate(*, student: Student) -> None:
    """Detaches this enrolment, with its work, from the person's other classes and accounts.

    Its code and the person's sessions end too, since the wrong person may hold them.
    """
    person = person_of(student)
    sign_out_everywhere(person)
    student.user = student.code_digest = None
    student.save(update_fields=["user", "code_digest"])
    delete_if_unenrolled(person)


def delete_if_unenrolled(person: User | None) -> None:
    """Deletes a student's user, with its outside identities, once it is on no roster."""
    if person and not person.enrolments.exists():
        person.delete()
