"""The Canvas ids and Moodle participant numbers that a teacher gives."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction

from accounts.errors import Refused
from accounts.models import Student
from assignments.locks import lock_assignment
from assignments.models import Assignment
from grading.intake.roster_match import Roll
from grading.models import MoodleNumber

LMS_NAMES = {"canvas": "Canvas id", "moodle": "Moodle participant number"}
_LONGEST = 18


@dataclass(frozen=True)
class LmsId:
    lms: str
    given: str  # by a teacher or a roster
    used: str  # in exports, or nothing
    came_with: list[str]


def ids_of(roll: Roll, key: int) -> list[LmsId]:
    given = {"canvas": roll.students[key].canvas_id, "moodle": roll.typed_numbers.get(key, "")}
    used = {"canvas": roll.canvas_id(key), "moodle": roll.moodle_number(key)}
    return [LmsId(lms, given[lms], used[lms], roll.came_with(key, lms)) for lms in LMS_NAMES]


@transaction.atomic
def set_ids(*, assignment: Assignment, changes: Mapping[tuple[int, str], tuple[str, str]]) -> None:
    """Saves ids. `changes` maps a student and an LMS to the id that was shown, and the new one."""
    lock_assignment(assignment.pk)
    roll = Roll(assignment, leavers=True)
    given = {(key, i.lms): i.given for key in roll.students for i in ids_of(roll, key)}
    after = given | {place: new for place, (_, new) in changes.items()}
    for (key, lms), (seen, new) in changes.items():
        if (key, lms) not in given:
            raise Refused("That student is not in this class.")
        if given[key, lms] not in (seen, new):
            raise Refused(f"Someone changed a {LMS_NAMES[lms]} after you opened this page.")
        if new and not (new.isascii() and new.isdecimal() and len(new) <= _LONGEST):
            raise Refused(f"A {LMS_NAMES[lms]} is made of digits, and “{new[:40]}” is not.")
        if new and sum((kind, value) == (lms, new) for (_, kind), value in after.items()) > 1:
            raise Refused(f"Two students cannot both have the {LMS_NAMES[lms]} {new}.")
        if lms == "canvas":
            Student.objects.filter(pk=key).update(canvas_id=new)
        else:
            assignment.moodle_numbers.filter(student=key).delete()
            if new:
                assignment.moodle_numbers.create(student_id=key, number=new)


@transaction.atomic
def keep_worksheet_numbers(*, assignment: Assignment, numbers: Mapping[int, str]) -> None:
    """Keeps a filled worksheet's numbers for the feedback zip, in place of any earlier one's."""
    lock_assignment(assignment.pk)
    assignment.moodle_numbers.filter(from_worksheet=True).delete()
    MoodleNumber.objects.bulk_create(
        (
            MoodleNumber(assignment=assignment, student_id=key, number=number, from_worksheet=True)
            for key, number in numbers.items()
        ),
        ignore_conflicts=True,  # with a number that the teacher typed
    )
