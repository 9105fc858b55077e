"""One comment for several essays at once."""

from collections.abc import Iterable
from dataclasses import replace

from django.db import transaction

from accounts.errors import Refused
from accounts.models import User
from assignments.models import Submission
from grading.review.services import locked_marking, store_edits
from grading.review.state import Marking
from grading.review.validation import checked_comment


@transaction.atomic
def comment_to_group(*, submissions: Iterable[Submission], by: User, text: str) -> list[Marking]:
    """Adds to each essay's comment, unless it is there already. Returns those that it changed.

    It replaces nothing, so it names no version.
    """
    if not (text := checked_comment(text)):
        raise Refused("Type a comment first.")
    if not (in_lock_order := sorted(submissions, key=lambda submission: submission.pk)):
        raise Refused("Tick at least one student.")
    changed = []
    for submission in in_lock_order:
        marking = locked_marking(submission)
        if text not in marking.edits.comment:
            comment = "\n\n".join(filter(None, [marking.edits.comment, text]))
            store_edits(marking, by, replace(marking.edits, comment=comment))
            changed.append(marking)
    return changed
