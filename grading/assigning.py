"""Setting a prompt for a class, and moving an assignment to the prompt's newest version."""

from dataclasses import astuple
from datetime import datetime

import msgspec
from django.db import transaction

from accounts.errors import Refused
from accounts.models import Classroom, User
from assignments.models import Assignment, Prompt
from grading.edits import ArticleShift, onto_version
from grading.feedback import Edits, to_json
from grading.models import Review
from grading.reviews import record
from grading.scorers import request_refresh
from grading.submissions import request_grading


@transaction.atomic
def assign(
    *,
    classroom: Classroom,
    prompt: Prompt,
    by: User,
    title: str = "",
    due_at: datetime | None = None,
    student_drafts: int = 0,
) -> Assignment:
    if prompt.status == Prompt.Status.RETIRED:
        raise Refused(f"“{prompt}” has been retired. Copy it to use it again.")
    assignment = classroom.assignments.create(
        version=prompt.latest,
        teacher=by,
        title=title or prompt.title,
        due_at=due_at,
        student_drafts=student_drafts,
    )
    request_refresh(assignment)  # derives the main points
    return assignment


@transaction.atomic
def move_to_latest_version(*, assignment: Assignment, by: User) -> None:
    """Grades everything again. Reviews stay; one lacking a score for a new criterion reopens."""
    assignment = Assignment.objects.select_for_update(no_key=True).get(pk=assignment.pk)
    old, new = assignment.version, assignment.version.prompt.latest
    if old == new:
        return
    shift = ArticleShift(old.task.articles, new.task.articles)
    points = [astuple(moved) for point in assignment.points if (moved := shift.passage(point))]
    assignment.version, assignment.main_points = new, points or None
    assignment.save(update_fields=["version", "main_points"])

    keys = {criterion.key for criterion in new.rubric}
    reviews = Review.objects.filter(submission__assignment=assignment)
    for review in reviews.select_for_update().prefetch_related("scores"):
        review.edits = to_json(onto_version(msgspec.convert(review.edits, Edits), shift, new))
        if not keys <= {score.criterion_key for score in review.scores.all()}:
            review.confirmed_at = None
        review.version += 1
        review.updated_by = by
        review.save()
    for submission in assignment.submissions.all():
        request_grading(submission)
        record(submission, by, f"Moved to version {new.number} of the prompt")
    request_refresh(assignment)
