"""Anchor essays: scored examples that belong to no student."""

from collections.abc import Mapping

from django.db import transaction

from accounts.errors import Refused
from accounts.models import User
from assignments.models import Assignment, Submission
from grading.models import Score
from grading.review.services import confirm_scores
from grading.submissions.services import Work, checked_text, hand_in


@transaction.atomic
def add_anchor(
    *, assignment: Assignment, by: User, text: str, scores: Mapping[str, float]
) -> Submission:
    """Adds an anchor essay with scores by criterion key, which need not cover every criterion."""
    text = checked_text(text)
    if not scores:
        raise Refused("Give the anchor essay a score.")
    if assignment.submissions.filter(student=None, revision__text=text).exists():
        raise Refused("That essay is already an anchor. Open it to change its score.")
    anchor = hand_in(assignment=assignment, student=None, work=Work(text))
    confirm_scores(submission=anchor, by=by, scores=scores, how=Score.How.IMPORTED)
    return anchor
