"""Fills classes with copies of essays that a real worker graded and a teacher released."""

import copy
import random
import re
from itertools import cycle
from typing import TypeVar

from django.db import transaction
from django.db.models import Model, OuterRef, Subquery

from assignments.models import Assignment, Revision, Submission
from grading.models import Assessment, Event, Release, Review, Score, Suggestion
from grading.review.services import confirm_scores, release
from grading.review.state import Marking, markings

Row = TypeVar("Row", bound=Model)


def released_essays(assignment: Assignment) -> list[Marking]:
    for one in markings(assignment):
        scores = {key: suggestion.score for key, suggestion in one.suggestions.items()}
        confirm_scores(submission=one.submission, by=assignment.teacher, scores=scores)
        release(submission=one.submission, by=assignment.teacher)
    essays = markings(assignment)
    for one in essays:  # with their large fields, which markings leave out
        one.submission = Submission.objects.get(pk=one.submission.pk)
        one.assessment = Assessment.objects.get(current_for=one.submission)
        one.release = Release.objects.get(submission=one.submission)
    return essays


@transaction.atomic
def fill(assignment: Assignment, originals: list[Marking], *, released: float = 1) -> None:
    """An essay for each student, of which the given share is marked and released.

    Each criterion's score is within a point of the original's first, at random.
    """
    version, chance = assignment.version, random.Random(assignment.pk)
    pairs = list(zip(assignment.classroom.students.all(), cycle(originals)))
    essays = Submission.objects.bulk_create(
        Submission(assignment=assignment, student=student) for student, _ in pairs
    )
    sources = [source for _, source in pairs]
    revisions = Revision.objects.bulk_create(
        _like(source.submission.revision, submission=essay, text=_varied(source, chance))
        for source, essay in zip(sources, essays, strict=True)
    )
    own = Revision.objects.filter(submission=OuterRef("pk")).values("pk")
    assignment.submissions.update(revision=Subquery(own))
    assessments = Assessment.objects.bulk_create(
        _like(
            source.assessment, version=version, revision=revision, current_for=revision.submission
        )
        for source, revision in zip(sources, revisions, strict=True)
    )
    Suggestion.objects.bulk_create(
        _like(_first(source.suggestions), assessment=assessment, criterion=criterion)
        for source, assessment in zip(sources, assessments, strict=True)
        for criterion in version.rubric
    )
    marked = list(zip(sources, revisions[: round(released * len(essays))], strict=False))
    reviews = Review.objects.bulk_create(
        _like(source.review, submission=revision.submission, revision=revision)
        for source, revision in marked
    )
    Score.objects.bulk_create(
        _like(
            score,
            review=review,
            criterion_key=criterion.key,
            value=criterion.scale.snap(score.value + chance.randint(-1, 1)),
        )
        for source, review in zip(sources, reviews, strict=False)
        for score in [_first(source.scores)]
        for criterion in version.rubric
    )
    Release.objects.bulk_create(
        _like(source.release, submission=revision.submission) for source, revision in marked
    )
    Event.objects.bulk_create(
        Event(submission=revision.submission, by=assignment.teacher, description=description)
        for _, revision in marked
        for description in ("Use of evidence: 3 confirmed", "Released: Use of evidence 3")
    )


def another(original: Assignment, **changes: object) -> Assignment:
    assignment = _like(original, **changes)
    assignment.save()
    return assignment


def _varied(source: Marking, chance: random.Random) -> str:
    """The text with some capitals inside words, so that no cache takes it for another copy's."""
    return re.sub(
        r"(?<=[a-z])[aeiou](?=[a-z])",
        lambda vowel: chance.choice((vowel[0], vowel[0].upper())),
        source.submission.text,
    )


def _first(rows: dict[str, Row]) -> Row:
    return next(iter(rows.values()))


def _like(row: Row | None, **changes: object) -> Row:
    assert row
    twin = copy.copy(row)
    twin.pk, twin._state.adding = None, True
    for name, value in changes.items():
        setattr(twin, name, value)
    return twin
