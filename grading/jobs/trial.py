"""Tries an unsaved prompt on a sample essay, as it would be before any essay has been scored."""

import msgspec
from django.db import transaction

from assignments.prompts import PromptSpec
from assignments.rubrics.criteria import CriterionSpec
from grading.feedback.composing import Composer
from grading.feedback.content import Edits
from grading.feedback.kinds import Audience
from grading.jobs.assessor import assessor
from grading.models import Job, Trial
from grading.queue import claiming
from grading.setup.prompt_editor.previews import TrialResult, TrialScore
from mlcore.findings import Findings
from mlcore.sources import with_sources
from mlcore.task import Requirement, Task


def run(jobs: list[Job]) -> None:
    trials = Trial.objects.filter(pk=jobs[0].subject)
    trial = trials.first()
    if trial is None:
        return
    spec = msgspec.convert(trial.spec, PromptSpec)
    task = Task(
        spec.instructions,
        tuple(article.text for article in spec.articles),
        tuple(Requirement(r.text, r.question, r.kind) for r in spec.requirements),
        spec.writing,
    )
    task = with_sources(task, [article.title for article in spec.articles])
    [found] = assessor().assess(task, [trial.essay])
    feedback = Composer(task, trial.essay, found).feedback(Edits(), Audience.TEACHER)
    scores = tuple(_score(task, criterion, found) for criterion in spec.criteria)
    with transaction.atomic():
        if claiming.finish(jobs[0]):
            trials.update(result=msgspec.to_builtins(TrialResult(feedback, scores, found.flags)))


def _score(task: Task, criterion: CriterionSpec, found: Findings) -> TrialScore:
    scale, suggestion = criterion.scale, None
    if not criterion.teacher_only:
        [suggestion] = assessor().suggest(task, criterion.for_scoring, [found])
    return TrialScore(criterion.name, str(scale), suggestion, criterion.teacher_only)
