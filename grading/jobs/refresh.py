"""Brings an assignment's suggestions up to date with the teacher's scores."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple
from hashlib import blake2b

from django.db import transaction

from assignments.models import Assignment, Criterion, Submission
from grading.jobs.assessor import assessor
from grading.models import Assessment, Job, Score, Suggestion
from grading.queue import claiming
from grading.scorers.learners import Learner, Rulings, carried_from
from grading.scorers.training import train_if_due
from mlcore.findings import Findings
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
        points = [astuple(point) for point in assessor().main_points(assignment.version.task)]
        assignments.filter(version=assignment.version, main_points__isnull=True).update(
            main_points=points
        )
    unconfirmed = assignment.submissions.filter(
        assessment__version=assignment.version, review__confirmed_at=None
    ).select_related("assessment", "revision", "student", "review")
    assessed = [(submission, submission.assessment) for submission in unconfirmed]
    stored = Suggestion.objects.filter(assessment__current_for__assignment=assignment)
    known = {(s.assessment_id, s.criterion_id): s for s in stored}
    fresh = suggestions_for(assignment, assessed, known)

    with transaction.atomic():
        if claiming.finish(jobs[0]):
            # Looked up again: the teacher has gone on marking in the meantime.
            current = Assessment.objects.filter(current_for__assignment=assignment)
            submission_of = dict(current.values_list("pk", "current_for"))
            scored = _scored(assignment)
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
    scored = _scored(assignment)
    rulings = Rulings(Assignment.objects.filter(pk=assignment.pk))
    essays = [(s, a, rulings.findings(s, a)) for s, a in assessed if _machine_may_score(s)]
    suggestions = []
    for criterion in assignment.version.rubric:
        wanted = [essay for essay in essays if (essay[0].pk, criterion.key) not in scored]
        if wanted and not criterion.teacher_only:
            suggestions += _suggest(assignment, criterion, wanted, known)
    return suggestions


def _suggest(
    assignment: Assignment,
    criterion: Criterion,
    essays: Sequence[tuple[Submission, Assessment, Findings]],
    known: Known | None,
) -> list[Suggestion]:
    task, learner = assignment.version.task, Learner.of(assignment, criterion.key)
    learners = [*reversed(carried_from(assignment, criterion)), learner]
    # Read before what it describes, so that a change in between is seen by the next refresh.
    scorer = learner.active_scorer()
    shared = _digest([one.state() for one in learners], scorer and scorer.pk)
    examples = [example for one in learners for example in one.latest_examples()]
    found = [findings for _, _, findings in essays]
    inputs = [_digest(shared, findings.answers) for findings in found]
    stored = [(known or {}).get((essay[1].pk, criterion.pk)) for essay in essays]
    suggestions = {i: old for i, old in enumerate(stored) if old and old.inputs == inputs[i]}
    if due := [i for i in range(len(essays)) if i not in suggestions]:
        weights, changed = learner.active_weights(), [found[i] for i in due]
        results = assessor().suggest(task, criterion.for_scoring, changed, examples, weights)
        for i, result in zip(due, results, strict=True):
            if result:
                subject = {"assessment": essays[i][1], "criterion": criterion, "inputs": inputs[i]}
                suggestions[i] = Suggestion(**subject, **Suggestion.fields_of(result))
    first: set[int] = set()
    learns = criterion.basis != Basis.REQUIREMENTS
    if known is not None and learns and len(examples) < ENOUGH_EXAMPLES:
        counted = [i for i, (submission, _, _) in enumerate(essays) if submission.counts]
        chosen = assessor().score_first(task, [found[i] for i in counted], examples, SCORE_FIRST)
        first = {counted[i] for i in chosen}
    for i, suggestion in suggestions.items():
        suggestion.score_first = i in first
    return list(suggestions.values())


def _digest(*inputs: object) -> str:
    return blake2b(repr(inputs).encode(), digest_size=16).hexdigest()


def _machine_may_score(submission: Submission) -> bool:
    return submission.student is None or submission.student.machine_scores


def _scored(assignment: Assignment) -> set[tuple[int, str]]:
    scores = Score.objects.filter(review__submission__assignment=assignment)
    return set(scores.values_list("review__submission", "criterion_key"))
