"""Brings an assignment's suggestions up to date with the teacher's scores, reading no essay."""

from collections.abc import Sequence
from dataclasses import astuple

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
    fresh = suggestions_for(assignment, assessed, choose_first=True)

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
                Suggestion.objects.filter(assessment__in=unscored, criterion=criterion).delete()
                Suggestion.objects.bulk_create(
                    s for s in fresh if s.criterion == criterion and s.assessment_id in unscored
                )
    train_if_due(assignment)


def suggestions_for(
    assignment: Assignment, assessed: Sequence[Assessed], *, choose_first: bool = False
) -> list[Suggestion]:
    """Unsaved suggestions, for each criterion that a machine may score and no teacher has."""
    scored = _scored(assignment)
    rulings = Rulings(Assignment.objects.filter(pk=assignment.pk))
    essays = [(s, a, rulings.findings(s, a)) for s, a in assessed if _machine_may_score(s)]
    suggestions = []
    for criterion in assignment.version.rubric:
        wanted = [essay for essay in essays if (essay[0].pk, criterion.key) not in scored]
        if wanted and not criterion.teacher_only:
            suggestions += _suggest(assignment, criterion, wanted, choose_first)
    return suggestions


def _suggest(
    assignment: Assignment,
    criterion: Criterion,
    essays: Sequence[tuple[Submission, Assessment, Findings]],
    choose_first: bool,
) -> list[Suggestion]:
    task, learner = assignment.version.task, Learner.of(assignment, criterion.key)
    earlier = reversed(carried_from(assignment, criterion))
    examples = [example for one in (*earlier, learner) for example in one.latest_examples()]
    weights = learner.active_weights()
    found = [findings for _, _, findings in essays]
    results = assessor().suggest(task, criterion.for_scoring, found, examples, weights)
    first: set[int] = set()
    learns = criterion.basis != Basis.REQUIREMENTS
    if choose_first and learns and len(examples) < ENOUGH_EXAMPLES:
        counted = [i for i, (submission, _, _) in enumerate(essays) if submission.counts]
        chosen = assessor().score_first(task, [found[i] for i in counted], examples, SCORE_FIRST)
        first = {counted[i] for i in chosen}
    return [
        Suggestion(
            assessment=essay[1],
            criterion=criterion,
            score_first=i in first,
            **Suggestion.fields_of(result),
        )
        for i, (essay, result) in enumerate(zip(essays, results, strict=True))
        if result
    ]


def _machine_may_score(submission: Submission) -> bool:
    return submission.student is None or submission.student.machine_scores


def _scored(assignment: Assignment) -> set[tuple[int, str]]:
    scores = Score.objects.filter(review__submission__assignment=assignment)
    return set(scores.values_list("review__submission", "criterion_key"))
