"""Arrangements for one student. No classmate can see them."""

from collections.abc import Collection

from django.db import transaction

from accounts.errors import Refused
from accounts.models import Student
from accounts.versions import check_version, version_of
from assignments.locks import lock_assignment
from assignments.models import Assignment
from grading.models import Release, Suggestion
from grading.review.services import recount
from grading.review.state import markings
from grading.scorers.learners import request_refresh, request_refresh_of_all
from grading.scorers.training import forget


def accommodations_version(excused: bool, waived: Collection[str]) -> str:
    return version_of(excused, sorted(waived))


@transaction.atomic
def accommodate(
    *, assignment: Assignment, student: Student, excused: bool, keys: Collection[str], version: str
) -> bool:
    """Sets a student's excusal and waivers together, and says whether the waivers changed."""
    lock_assignment(assignment.pk)
    waived = assignment.waivers.filter(student=student).values_list("requirement_key", flat=True)
    present = accommodations_version(
        assignment.excusals.filter(student=student).exists(), list(waived)
    )
    check_version(version, present, "Not saved. These have changed since you opened the page.")
    set_excused(assignment=assignment, student=student, excused=excused)
    return set_waivers(assignment=assignment, student=student, keys=keys)


@transaction.atomic
def excuse_missing(*, assignment: Assignment, student: Student, excused: bool) -> None:
    """For a page that showed no essay of the student's. An excusal would set its grade aside."""
    lock_assignment(assignment.pk)
    if excused and assignment.submissions.filter(student=student).exists():
        raise Refused(
            f"{student} was not excused: their essay has come in since you opened the page. "
            "You can still excuse them on their own page."
        )
    set_excused(assignment=assignment, student=student, excused=excused)


def set_excused(*, assignment: Assignment, student: Student, excused: bool) -> None:
    _check_set_for(assignment, student)
    if excused:
        assignment.excusals.get_or_create(student=student)
    else:
        assignment.excusals.filter(student=student).delete()


@transaction.atomic
def set_waivers(*, assignment: Assignment, student: Student, keys: Collection[str]) -> bool:
    """Waives these requirements and no others, and says whether that is a change.

    A confirmed score stays, and a release changes only when it is made again.
    """
    _check_set_for(assignment, student)
    if not set(keys) <= {requirement.key for requirement in assignment.version.requirement_list}:
        raise Refused("That requirement is not part of this assignment.")
    lock_assignment(assignment.pk)
    waivers = assignment.waivers.filter(student=student)
    if set(keys) == set(waivers.values_list("requirement_key", flat=True)):
        return False
    waivers.exclude(requirement_key__in=keys).delete()
    for key in keys:
        assignment.waivers.get_or_create(student=student, requirement_key=key)
    released = {"submission__assignment": assignment, "submission__student": student}
    Release.objects.filter(**released).update(outdated=True)
    request_refresh(assignment)  # its job is locked before any suggestion, as in the worker
    for marking in markings(assignment, assignment.submissions.filter(student=student)):
        recount(marking)
    return True


@transaction.atomic
def set_machine_scores(*, student: Student, on: bool) -> None:
    """Turns suggestions for a student on or off. Off, no scorer keeps what it learnt from them."""
    student.machine_scores = on
    if not Student.objects.filter(pk=student.pk, machine_scores=not on).update(machine_scores=on):
        return
    if not on:
        Suggestion.objects.filter(assessment__revision__submission__student=student).delete()
        forget(submissions=student.submissions.all())
    for assignment in Assignment.objects.filter(submissions__student=student).distinct():
        request_refresh_of_all(assignment)


def _check_set_for(assignment: Assignment, student: Student) -> None:
    in_class = student.classroom_id == assignment.classroom_id
    if not (in_class or assignment.submissions.filter(student=student).exists()):
        raise Refused(f"This assignment was not set for {student}.")
