"""Teachers' own findings on requirements, as SQuAD 2.0 data for `sourcemark tune-locator`."""

from collections.abc import Iterable, Iterator

import msgspec
from django.db.models import F, QuerySet

from assignments.models import Assignment
from grading.feedback.annotations import ANSWER
from grading.feedback.content import Edits, Met
from grading.models import Review
from mlcore.locating.squad import Record


def corrected_reviews(assignments: QuerySet[Assignment]) -> QuerySet[Review]:
    return (
        Review.objects.filter(
            submission__assignment__in=assignments,
            revision=F("submission__revision"),
            edits__has_key="verdicts",
        )
        .exclude(edits__verdicts={})
        .exclude(submission__student__machine_scores=False)
    )


def corrections(assignments: QuerySet[Assignment]) -> Iterator[Record]:
    for assignment in assignments.select_related("version").order_by("pk"):
        reviews = corrected_reviews(assignments.filter(pk=assignment.pk))
        yield from _records(assignment, reviews.select_related("revision").order_by("pk"))


def _records(assignment: Assignment, reviews: Iterable[Review]) -> Iterator[Record]:
    """A record for each verdict that teaches: a no, or a yes with a span."""
    for review in reviews:
        essay = review.revision.text if review.revision else ""
        edits = msgspec.convert(review.edits, Edits)
        for requirement in assignment.version.requirement_list:
            name, met = (
                f"{review.submission_id}-{requirement.key}",
                edits.verdicts.get(requirement.key),
            )
            if requirement.key in edits.in_bulk:
                continue
            answer = next((a for a in edits.of(ANSWER) if a.about == requirement.key), None)
            if met == Met.NO:
                yield Record(name, essay, requirement.text)
            elif met == Met.YES and answer and answer.start is not None and answer.end:
                yield Record(name, essay, requirement.text, (answer.start, answer.end))
