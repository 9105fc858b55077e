"""Teachers' own findings on requirements, as SQuAD 2.0 data for `sourcemark tune-locator`."""

from collections.abc import Iterable, Iterator

import msgspec
from django.db.models import F, QuerySet

from assignments.models import Assignment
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
    """Partly met is neither a yes nor a no, and a yes with no span teaches nothing."""
    for review in reviews:
        essay = review.revision.text if review.revision else ""
        verdicts = msgspec.convert(review.edits, Edits).verdicts
        for requirement in assignment.version.requirement_list:
            if verdict := verdicts.get(requirement.key):
                name = f"{review.submission_id}-{requirement.key}"
                if verdict.met == Met.NO:
                    yield Record(name, essay, requirement.text)
                elif verdict.met == Met.YES and verdict.start is not None and verdict.end:
                    yield Record(name, essay, requirement.text, (verdict.start, verdict.end))
