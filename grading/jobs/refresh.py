"""Brings an assignment's suggestions up to date with the teacher's scores."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cache, cached_property

from django.db import transaction

from assignments.models import Assignment, Criterion, Submission
from grading.jobs.assessor import assessor
from grading.jobs.index import index_articles
from grading.models import Assessment, Job, Score, Suggestion
from grading.queue import claiming
from grading.scorers.learners import LatestScores, Learner, Rulings, carried_from, digest
from grading.scorers.training import train_if_due
from mlcore.findings import Example, Findings
from mlcore.task import Basis

SCORE_FIRST = 5  # how many essays to point the teacher to
ENOUGH_EXAMPLES = 30  # past this, which essay comes next hardly matters

Assessed = tuple[Submission, Assessment]
Known = Mapping[tuple[int, int], Suggestion]  # by the ids of assessment and criterion


def run(jobs: list[Job]) -> None:
    assignments = Assignment.objects.filter(pk=jobs[0].subject)
    assignment = assignments.select_related("version__prompt").first()
    if assignment is None:
        return
    if assignment.main_points is None:
        index_articles(assignment.version)
        points = [astuple(point) for point in assessor().main_points(assignment.version.task)]
        assignments.filter(version=assignment.version, main_points__isnull=True).update(
            main_points=points
        )
    unconfirmed = assignment.submissions.filter(
        assessment__version=assignment.version, review__confirmed_at=None
    ).select_related("assessment", "revision", "student", "review")
    assessed = [(submission, submission.assessment) for submission in unconfirmed]
    stored = Suggestion.objects.filter(assessment__current_for__in=unconfirmed)
    known = {(s.assessment_id, s.criterion_id): s for s in stored}
    fresh = suggestions_for(assignment, assessed, known)

    with transaction.atomic():
        if claiming.finish(jobs[0]):
            # Looked up again: the teacher has gone on marking in the meantime.
            current = Assessment.objects.filter(current_for__assignment=assignment)
            submission_of = dict(current.values_list("pk", "current_for"))
            scored = _scored(assessed)
            for criterion in assignment.version.rubric:
                unscored = {
                    assessment.pk
                    for submission, assessment in assessed
                    if assessment.pk in submission_of
                    and (submission.pk, criterion.key) not in scored
                }
                own = [s for s in fresh if s.criterion_id == criterion.pk]
                _store(criterion, unscored, [s for s in own if s.assessment_id in unscored])
    train_if_due(assignment)


def _store(criterion: Criterion, assessments: set[int], suggestions: list[Suggestion]) -> None:
    rows = Suggestion.objects.filter(assessment__in=assessments, criterion=criterion)
    rows.exclude(pk__in=[s.pk for s in suggestions if s.pk]).delete()
    Suggestion.objects.bulk_create(s for s in suggestions if not s.pk)
    first = [s.assessment_id for s in suggestions if s.score_first]
    rows.filter(score_first=True).exclude(assessment__in=first).update(score_first=False)
    rows.filter(assessment__in=first).update(score_first=True)


def suggestions_for(
    assignment: Assignment, assessed: Sequence[Assessed], known: Known | None = None
) -> list[Suggestion]:
    """Suggestions for each criterion that a machine may score and no teacher has. New are unsaved.

    `known` is given for a whole class. Those whose inputs have not changed are kept, and the
    essays to score first are chosen.
    """
    scored = _scored(assessed)
    rulings = Rulings(Assignment.objects.filter(pk=assignment.pk))
    essays = [_Essay(s, a, rulings.findings(s, a)) for s, a in assessed if _machine_may_score(s)]
    suggester, suggestions = _Suggester(assignment, known), []
    for criterion in assignment.version.rubric:
        wanted = [essay for essay in essays if (essay.submission.pk, criterion.key) not in scored]
        if wanted and not criterion.teacher_only:
            suggestions += suggester.suggest(criterion, wanted)
    return suggestions


@dataclass(frozen=True)
class _Essay:
    submission: Submission
    assessment: Assessment
    findings: Findings

    @cached_property
    def state(self) -> str:
        return digest(self.findings.answers)


class _Suggester:
    """Suggests for one criterion at a time, and works out once what the criteria share."""

    def __init__(self, assignment: Assignment, known: Known | None) -> None:
        self._assignment, self._task, self._known = assignment, assignment.version.task, known
        self._latest = cache(LatestScores)
        self._chosen: dict[tuple[frozenset[int], ...], set[int]] = {}

    def suggest(self, criterion: Criterion, essays: Sequence[_Essay]) -> list[Suggestion]:
        learner = Learner.of(self._assignment, criterion.key)
        taught = [
            (self._latest(replace(one, criterion_key="")), one.criterion_key)
            for one in (*reversed(carried_from(self._assignment, criterion)), learner)
        ]
        # Read before its weights, so that a change in between is seen by the next refresh.
        scorer = learner.active_scorer()
        shared = digest([scores.state(key) for scores, key in taught], scorer and scorer.pk)
        examples = [example for scores, key in taught for example in scores.examples(key)]
        suggestions, due = [], []
        for essay in essays:
            old = (self._known or {}).get((essay.assessment.pk, criterion.pk))
            if old and old.inputs == digest(shared, essay.state):
                suggestions.append(old)
            else:
                due.append(essay)
        if due:
            weights, found = learner.active_weights() if scorer else None, [e.findings for e in due]
            made = assessor().suggest(self._task, criterion.for_scoring, found, examples, weights)
            suggestions += [
                Suggestion(
                    assessment=essay.assessment,
                    criterion=criterion,
                    inputs=digest(shared, essay.state),
                    **Suggestion.fields_of(result),
                )
                for essay, result in zip(due, made, strict=True)
                if result
            ]
        learns = criterion.basis != Basis.REQUIREMENTS and len(examples) < ENOUGH_EXAMPLES
        first = self._score_first(essays, examples) if self._known is not None and learns else set()
        for suggestion in suggestions:
            suggestion.score_first = suggestion.assessment_id in first
        return suggestions

    def _score_first(self, essays: Sequence[_Essay], examples: Sequence[Example]) -> set[int]:
        """The assessments to score first. That depends on which essays are scored, not on how."""
        counted = [essay for essay in essays if essay.submission.counts]
        found = [essay.findings for essay in counted]
        key = frozenset(map(id, found)), frozenset(id(one.findings) for one in examples)
        if key not in self._chosen:
            chosen = assessor().score_first(self._task, found, examples, SCORE_FIRST)
            self._chosen[key] = {counted[i].assessment.pk for i in chosen}
        return self._chosen[key]


def _machine_may_score(submission: Submission) -> bool:
    return submission.student is None or submission.student.machine_scores


def _scored(assessed: Sequence[Assessed]) -> set[tuple[int, str]]:
    scores = Score.objects.filter(review__submission__in=[essay for essay, _ in assessed])
    return set(scores.values_list("review__submission", "criterion_key"))
