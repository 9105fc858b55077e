"""Carries a teacher's verdicts on requirements to a student's next draft."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import msgspec
from django.db.models import QuerySet
from rapidfuzz.distance import Levenshtein

from assignments.models import Submission
from grading.feedback.annotations import ANSWER, Annotation
from grading.feedback.content import Edits, Met, to_json
from grading.models import Review
from grading.review.rebase import Shift
from grading.review.state import released_feedback

_A_FEW_LETTERS = 8  # an edit so small cannot have answered a requirement


def carry_verdicts(draft: Submission) -> None:
    """Start a new draft's review with the verdicts that still hold from the last one reviewed."""
    earlier = _earlier(draft).filter(review__isnull=False).select_related("review").last()
    if earlier is None:
        return
    edits = msgspec.convert(earlier.review.edits, Edits)
    carried = _still_holding(edits.verdicts, edits.of(ANSWER), earlier.text, draft.text)
    carried = replace(carried, in_bulk=tuple(k for k in edits.in_bulk if k in carried.verdicts))
    if carried.verdicts:
        Review.objects.create(submission=draft, revision=draft.revision, edits=to_json(carried))


def released_verdicts(draft: Submission) -> Edits:
    """Return the verdicts that still hold of those that the student has already been given."""
    earlier = _earlier(draft).filter(release__isnull=False).select_related("release").last()
    if earlier is None:
        return Edits()
    told = released_feedback(earlier.release)
    verdicts = {
        line.key: line.met
        for line in told.requirements
        if line.confidence is None and line.met in (Met.YES, Met.PARTLY, Met.NO)
    }
    return _still_holding(verdicts, told.of(ANSWER), told.text, draft.text)


def _earlier(draft: Submission) -> QuerySet[Submission]:
    own = draft.assignment.submissions.filter(student=draft.student_id, student__isnull=False)
    return own.filter(number__lt=draft.number).order_by("number")


def _still_holding(
    verdicts: Mapping[str, Met], answers: Sequence[Annotation], old: str, new: str
) -> Edits:
    """Keep a verdict while its words are unchanged, or the whole text if it points at none."""
    edits = Edits()
    if not verdicts:
        return edits
    shift = Shift(old, new)
    same_text = Levenshtein.distance(old, new, score_cutoff=_A_FEW_LETTERS) <= _A_FEW_LETTERS
    for key, met in verdicts.items():
        own = [answer for answer in answers if answer.about == key and met != Met.NO]
        spans = [_same_words(answer, shift, old, new) for answer in own]
        if all(spans) if own else same_text:
            edits = edits.judged(key, met, filter(None, spans))
    return edits


def _same_words(answer: Annotation, shift: Shift, old: str, new: str) -> tuple[int, int] | None:
    words = old[answer.start : answer.end]
    start, end = shift.span(*answer.span)
    if start is None or new[start:end] != words:  # a paragraph may have been moved whole
        start = new.index(words) if new.count(words) == old.count(words) == 1 else None
    return None if start is None else (start, start + len(words))
