"""Applies what the workspace sends: all of it, or none."""

from contextlib import suppress
from dataclasses import dataclass, field

from django.db import transaction

from accounts.errors import Refused
from accounts.models import User
from assignments.models import Submission
from grading.feedback.content import Edits
from grading.feedback.labels import VERDICTS
from grading.review.rebase import Shift
from grading.review.services import locked_marking, store_edits, store_scores
from grading.review.state import Marking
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
def save(*, submission: Submission, by: User, saving: Saving) -> Marking:
    """Applies the changes, then any confirmation, and returns the marking that it changed."""
    marking = locked_marking(submission, saving.version)
    store_edits(marking, by, _applied(saving, marking))
    if (confirm := saving.confirm) and not saving.is_outdated(marking):
        for criterion in marking.assignment.version.rubric:
            if criterion.key not in confirm.scores:
                raise Refused(f"Choose a score for {criterion.name} first.")
        store_scores(marking, by, confirm.scores, seen=confirm.seen)
    return marking


def would_replace(saving: Saving, marking: Marking) -> list[str]:
    """What saving over a newer review would take out of it, in words to show the teacher."""
    before, after = marking.edits, marking.edits
    with suppress(Refused):  # the save itself will say so
        after = _applied(saving, marking)
    lost = [before.comment] if before.comment != after.comment else []
    lost += [one.text for one in before.annotations if one not in after.annotations]
    for line in marking.requirements:
        if (
            line.key in before.verdicts
            and after.verdicts.get(line.key) != before.verdicts[line.key]
        ):
            lost.append(f"{line.text} – {VERDICTS[before.verdicts[line.key]]}")
    for criterion in marking.assignment.version.rubric:
        chosen = before.pending_scores.get(criterion.key)
        if chosen is not None and chosen != after.pending_scores.get(criterion.key):
            lost.append(f"{criterion.name}: {chosen:g}")
    return [words for words in lost if words]


def _applied(saving: Saving, marking: Marking) -> Edits:
    """The review's edits with the changes made. It moves their spans, so call it once."""
    if saving.revision != marking.submission.revision_id:  # the text was corrected meanwhile
        shown = marking.submission.revisions.filter(pk=saving.revision or 0).first()
        shift = Shift(shown.text if shown else "", marking.submission.text)
        for change in saving.changes:
            change.onto(shift)
    edits, outdated = marking.edits, saving.is_outdated(marking)
    for change in saving.changes:
        if not outdated or change.fits(marking.assignment.version):
            edits = change.apply(edits, marking)
    return edits
