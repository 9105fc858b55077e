"""Applies what the workspace sends: all of it, or none."""

from dataclasses import dataclass, field

from django.db import transaction

from accounts.errors import Refused
from accounts.models import User
from assignments.locks import lock_submission
from assignments.models import Submission
from grading.review.edits import Shift
from grading.review.services import confirm_scores, save_edits
from grading.review.state import Marking, marking_of
from grading.review.workspace.operations import Change


@dataclass(frozen=True)
class Confirmation:
    scores: dict[str, float]
    seen: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Saving:
    version: int  # of the review, as the page last saw it
    revision: int | None = None  # of the text that the offsets count through
    changes: tuple[Change, ...] = ()
    confirm: Confirmation | None = None
    prompt: int | None = None  # the id of the prompt version that the page shows

    def is_outdated(self, marking: Marking) -> bool:
        return self.prompt not in (None, marking.assignment.version_id)


@transaction.atomic
def save(*, submission: Submission, by: User, saving: Saving) -> None:
    lock_submission(submission.pk)
    marking = marking_of(submission)
    if saving.revision != marking.submission.revision_id:  # the text was corrected meanwhile
        shown = submission.revisions.filter(pk=saving.revision or 0).first()
        shift = Shift(shown.text if shown else "", marking.submission.text)
        for change in saving.changes:
            change.onto(shift)
    edits, outdated = marking.edits, saving.is_outdated(marking)
    for change in saving.changes:
        if not outdated or change.fits(marking.assignment.version):
            edits = change.apply(edits, marking)
    save_edits(submission=submission, by=by, edits=edits, version=saving.version)
    if (confirm := saving.confirm) and not outdated:
        for criterion in marking.assignment.version.rubric:
            if criterion.key not in confirm.scores:
                raise Refused(f"Choose a score for {criterion.name} first.")
        confirm_scores(submission=submission, by=by, scores=confirm.scores, seen=confirm.seen)
