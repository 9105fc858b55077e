"""The template's directions: proposing them, and setting them aside once the teacher agrees."""

from django.db import transaction

from accounts.errors import Refused
from accounts.models import User
from assignments.locks import lock_assignment, lock_submissions
from assignments.models import Assignment, Revision
from documents.cleaning import clean_text
from documents.directions import find_shared_directions, set_aside
from grading.review.services import record
from grading.submissions.services import Work, revise

MAX_DIRECTIONS_CHARACTERS = 20_000
_SAMPLE = 30


def proposed_directions(assignment: Assignment) -> str:
    """Lines that nearly all of the latest essays still share."""
    latest = assignment.submissions.filter(counts=True, revision__isnull=False).order_by("-id")
    return find_shared_directions(latest.values_list("revision__text", flat=True)[:_SAMPLE])


@transaction.atomic
def set_directions(*, assignment: Assignment, by: User, directions: str) -> int:
    """Revises the essays already here, and says how many. A line left out is put back."""
    directions = clean_text(directions)
    if len(directions) > MAX_DIRECTIONS_CHARACTERS:
        raise Refused(f"Directions can have at most {MAX_DIRECTIONS_CHARACTERS:,} characters.")
    lock_assignment(assignment.pk)
    assignment.refresh_from_db(fields=["directions"])
    old, assignment.directions = assignment.directions, directions
    assignment.save(update_fields=["directions"])
    changed = 0
    for submission in lock_submissions(assignment.submissions.all()):
        if revision := submission.revision:
            work = _whole(revision, old).without(directions)
            if work.text != revision.text:
                revise(submission=submission, by=by, work=work)
                record(submission, by, "The template’s directions changed what is set aside")
                changed += 1
    return changed


def _whole(revision: Revision, directions: str) -> Work:
    _, found = set_aside(revision.with_directions, directions)
    heading = revision.set_aside.removesuffix(found).strip()
    text = revision.with_directions or revision.text
    return Work(text, heading, revision.ocr, warnings=revision.warnings)
