"""Classes, their rosters and their teachers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict

from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.errors import Refused
from accounts.locks import lock_classroom
from accounts.models import Classroom, Student, User
from documents.cleaning import clean_line
from documents.identity.names import name_words
from documents.tables.rosters import RosterEntry

MAX_ROSTER = 2_000
ROSTER_IDS = ("canvas_id", "sis_id", "email", "username")  # the most lasting first

Ids = frozenset[tuple[str, str]]


@transaction.atomic
def create_class(*, teacher: User, name: str, roster: Sequence[RosterEntry] = ()) -> Classroom:
    name = clean_line(name)
    if not 0 < len(name) <= 200:
        raise Refused("Give the class a name of up to 200 characters.")
    classroom = Classroom.objects.create(name=name)
    classroom.teachers.add(teacher)
    add_students(classroom=classroom, roster=roster)
    return classroom


@transaction.atomic
def add_students(*, classroom: Classroom, roster: Sequence[RosterEntry]) -> list[Student]:
    """Adds and returns those who are new. The others gain only details that were blank."""
    if len(roster) > MAX_ROSTER:
        raise Refused(f"A class list can have {MAX_ROSTER:,} students. This has {len(roster):,}.")
    lock_classroom(classroom.pk)  # a double click waits
    # An export lists a student once for each section. Without an id, a repeat is a namesake.
    listed = {
        (_name(entry), _ids(entry) or place): _checked(classroom, entry)
        for place, entry in enumerate(roster)
    }
    new, unclaimed = list(listed.values()), list(classroom.students.all())
    for keys in (_name_and_id, _id_alone, _name_alone):
        new = _claim(new, unclaimed, keys)
    return Student.objects.bulk_create(new)


def add_teacher(*, classroom: Classroom, teacher: User) -> None:
    if not (teacher.is_teacher and teacher.is_active):
        raise Refused(f"{teacher} does not have an active teacher’s account.")
    classroom.teachers.add(teacher)


@transaction.atomic
def remove_teacher(*, classroom: Classroom, teacher: User) -> None:
    lock_classroom(classroom.pk)
    if not classroom.teachers.filter(is_active=True).exclude(pk=teacher.pk).exists():
        raise Refused("A class needs a teacher. Add another one first.")
    classroom.teachers.remove(teacher)


@transaction.atomic
def hand_over_classes(*, teacher: User, to: User) -> int:
    """Adds a colleague to a deactivated teacher's classes, and returns how many there are."""
    if teacher.is_active:
        raise Refused(f"{teacher} is active, and can add a co-teacher in each class’s settings.")
    classrooms = list(teacher.classrooms.all())
    for classroom in classrooms:
        add_teacher(classroom=classroom, teacher=to)
    return len(classrooms)


def _checked(classroom: Classroom, entry: RosterEntry) -> Student:
    details = {field: clean_line(value) for field, value in asdict(entry).items()}
    student = Student(classroom=classroom, **details)
    try:
        student.clean_fields(exclude=["classroom"])
    except ValidationError as error:
        field, problems = next(iter(error.message_dict.items()))
        raise Refused(f"Check the {field} of “{student.name[:40]}”. {problems[0]}") from error
    return student


def _claim(
    listed: list[Student], unclaimed: list[Student], keys: Callable[[Student], list[object]]
) -> list[Student]:
    """Pairs each listed student with at most one on the roster, and returns the rest."""
    index = defaultdict(list)
    for student in unclaimed:
        for key in keys(student):
            index[key].append(student)
    rest, claimed = [], set()
    for entry in listed:
        alike = (s for key in keys(entry) for s in index[key] if s not in claimed)
        if known := next((s for s in alike if _could_be(s, entry)), None):
            claimed.add(known)
            _fill_blanks(known, entry)
        else:
            rest.append(entry)
    unclaimed[:] = [student for student in unclaimed if student not in claimed]
    return rest


def _name_and_id(student: Student) -> list[object]:
    return [(_name(student), key) for key in sorted(_ids(student))]


def _id_alone(student: Student) -> list[object]:
    return [*sorted(_ids(student))]


def _name_alone(student: Student) -> list[object]:
    return [_name(student)]


def _could_be(student: Student, entry: Student) -> bool:
    """Whether the most lasting id that both have agrees: an email may change, a Canvas id not."""
    one, other = dict(_ids(student)), dict(_ids(entry))
    return next(
        (one[field] == other[field] for field in ROSTER_IDS if field in one and field in other),
        True,
    )


def _fill_blanks(student: Student, entry: Student) -> None:
    blank = [f for f in (*ROSTER_IDS, "section") if getattr(entry, f) and not getattr(student, f)]
    if student.name in (student.email, student.username) and student.name != entry.name:
        blank.append("name")  # an earlier list had no names
    for field in blank:
        setattr(student, field, getattr(entry, field))
    student.save(update_fields=blank)


def _name(person: Student | RosterEntry) -> str:
    return " ".join(name_words(person.name)) or person.name


def _ids(person: Student | RosterEntry) -> Ids:
    return frozenset((f, value.casefold()) for f in ROSTER_IDS if (value := getattr(person, f)))
