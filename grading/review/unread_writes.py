"""Writes from programs, which need not have read the review or the essay."""

from collections.abc import Iterable, Mapping

from django.db import transaction

from accounts.models import User
from accounts.versions import Conflict
from assignments.models import Submission
from grading.feedback.content import Edits
from grading.models import Release, Score
from grading.review import authors, services
from grading.review.state import Marking
from grading.review.validation import checked_edits


def write_review(
    marking: Marking, by: User, edits: Edits, scores: Mapping[str, float], *, versioned: bool
) -> None:
    """Stores edits and scores in a `locked_marking`.

    A write that named no version may add to a colleague's work, but not replace it. A score that
    only repeats the suggestion for an essay that nobody has opened is accepted in bulk.
    """
    if not versioned:
        edits = checked_edits(
            edits, marking.submission.text, marking.assignment.version, marking.pages
        )
        chosen, given = (
            marking.edits.pending_scores,
            {k: s.value for k, s in marking.scores.items()},
        )
        lost = authors.replaced_parts(marking.edits, edits)
        lost |= {authors.score_part(k) for k, v in scores.items() if given.get(k, v) != v}
        lost |= {authors.choice_part(k) for k, v in scores.items() if chosen.get(k, v) != v}
        _refuse_over_colleague(marking, lost, by)
    echoes = {key: value for key, value in scores.items() if _is_echo(marking, key, value)}
    services.store_edits(marking, by, edits)
    services.store_scores(marking, by, echoes, Score.How.BULK)
    services.store_scores(marking, by, {k: v for k, v in scores.items() if k not in echoes})


@transaction.atomic
def release(*, submission: Submission, by: User, version: int | None) -> Release:
    """Releases a review. With no version, not if a colleague took its release back."""
    marking = services.locked_marking(submission, version)
    if version is None:
        _refuse_over_colleague(marking, _taken_back(marking), by)
    return services.release(submission=submission, by=by)


def release_all(*, candidates: Iterable[Marking], by: User) -> int:
    """`services.release_all`, less those whose release a colleague took back."""
    free = [m for m in candidates if not authors.colleague(m.review, _taken_back(m), by)]
    return services.release_all(candidates=free, by=by)


def _taken_back(marking: Marking) -> set[str]:
    return {authors.TAKEN_BACK} & marking.review.authors.keys() if marking.review else set()


def _refuse_over_colleague(marking: Marking, parts: Iterable[str], by: User) -> None:
    if who := authors.colleague(marking.review, parts, by):
        message = f"This would replace a change by {who}. Read the review, and send its version."
        raise Conflict(message, marking.version)


def _is_echo(marking: Marking, key: str, value: float) -> bool:
    suggestion, score = marking.suggestions.get(key), marking.scores.get(key)
    unjudged = score is None or score.how == Score.How.BULK
    return bool(
        unjudged and suggestion and suggestion.score == value and not marking.submission.opened_at
    )
