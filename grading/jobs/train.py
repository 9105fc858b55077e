"""Trains a prompt's own scorer, which takes over only if it does better on held-out essays."""

from django.db import transaction

from assignments.files import store_file
from assignments.locks import lock_prompt, lock_submissions
from assignments.models import Criterion, Prompt, Submission
from grading.jobs.assessor import assessor
from grading.models import Job, Lane, TrainedScorer
from grading.queue import claiming
from grading.scorers.learners import Learner
from grading.scorers.training import use_scorer
from mlcore.errors import CannotTrain
from mlcore.scoring.training import Training


def run(jobs: list[Job]) -> None:
    job = jobs[0]
    scorer = TrainedScorer.objects.filter(pk=job.subject).select_related("prompt").first()
    if scorer is None:
        return
    learner = Learner.behind(scorer)
    examples = learner.examples()
    try:
        criterion = _criterion(learner)
        training = assessor().train(
            criterion.version.task,
            criterion.for_scoring,
            list(examples.values()),
            learner.active_weights(),
            lambda share: claiming.report_progress(job, share),
        )
    except CannotTrain as error:
        with transaction.atomic():
            if claiming.finish(job):
                learner.scorers().filter(pk=scorer.pk).update(message=str(error))
    else:
        _store(job, learner, training, set(examples))


def _criterion(learner: Learner) -> Criterion:
    """The criterion as it is in the newest version that one of the learner's classes uses."""
    criteria = Criterion.objects.filter(
        key=learner.criterion_key, version__in=learner.assignments().values("version")
    )
    criterion = criteria.order_by("version__number").last()
    if criterion is None:
        raise CannotTrain("No assignment uses this criterion any more.")
    return criterion


@transaction.atomic
def _store(job: Job, learner: Learner, training: Training, essays: set[int]) -> None:
    if not Prompt.objects.filter(pk=learner.prompt.pk).exists():
        return
    lock_prompt(learner.prompt.pk)
    lock_submissions(Submission.objects.filter(pk__in=essays))
    scorer = learner.scorers().filter(pk=job.subject).first()
    if not claiming.finish(job) or scorer is None:
        return
    if not essays <= set(learner.scores().values_list("review__submission", flat=True)):
        # A student was erased or opted out, so start again.
        claiming.enqueue("train", scorer.pk, lane=Lane.TRAINING)
        return
    scorer.qwk, scorer.present_qwk = training.qwk, training.present_qwk
    scorer.examples, scorer.held_out = len(essays), training.held_out
    if training.better:
        scorer.weights = store_file(name=f"scorer-{scorer.pk}.safetensors", data=training.weights)
    scorer.save()
    if training.better:
        scorer.learnt_from.set(essays)
        use_scorer(learner=learner, scorer=scorer)
