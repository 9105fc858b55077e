"""Starting, choosing and forgetting trained scorers. The training itself is `jobs.train`."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Count

from accounts.errors import Refused
from assignments.files import delete_unused_files
from assignments.locks import lock_prompt, lock_submissions
from assignments.models import Assignment, Criterion, Prompt, Submission
from grading.models import Job, Lane, TrainedScorer
from grading.queue import claiming
from grading.scorers.learners import Learner, request_refresh
from mlcore.scoring import FEATURES_VERSION, MIN_TRAINING_EXAMPLES
from mlcore.task import Basis

GROWTH = 1.5  # a run starts by itself when the scores have grown by half since the last


def obstacle(criterion: Criterion, scores: list[float]) -> str:
    """Why no scorer can be trained on these scores, or nothing if one can."""
    if criterion.teacher_only:
        return "You score this criterion yourself, so it needs no scorer."
    if criterion.basis == Basis.REQUIREMENTS:
        return "This criterion is the share of requirements met, so it needs no scorer."
    if len(scores) < MIN_TRAINING_EXAMPLES:
        return f"Training needs {MIN_TRAINING_EXAMPLES} scored essays, and has {len(scores)}."
    if len(set(scores)) == 1:
        return f"Every essay has the same score, {scores[0]:g}, so there is nothing to learn."
    return ""


def next_run_at(last: TrainedScorer | None) -> int:
    """How many scores it takes for training to start by itself."""
    if last is None or last.features_version != FEATURES_VERSION:
        return MIN_TRAINING_EXAMPLES
    return round(last.examples * GROWTH)


@transaction.atomic
def start_training(*, assignment: Assignment, criterion: Criterion) -> TrainedScorer:
    learner = _locked(Learner.of(assignment, criterion.key))
    runs = Job.objects.filter(kind="train", subject__in=learner.scorers().values("pk"))
    if runs.exclude(state=claiming.FAILED).exists():
        raise Refused("A scorer is already being trained for this criterion.")
    scores = list(learner.scores().values_list("value", flat=True))
    if reason := obstacle(criterion, scores):
        raise Refused(reason)
    for dead in runs:
        learner.scorers().filter(pk=dead.subject).update(message=dead.message)
        dead.delete()
    scorer = learner.prompt.scorers.create(
        teacher_id=learner.teacher_id,
        criterion_key=criterion.key,
        features_version=FEATURES_VERSION,
        examples=len(scores),
    )
    claiming.enqueue("train", scorer.pk, lane=Lane.TRAINING)
    return scorer


def train_if_due(assignment: Assignment) -> None:
    if assignment.jobs.filter(kind="assess").exclude(state=claiming.FAILED).exists():
        return  # more examples may be on their way
    scores = Learner.of(assignment).scores().values_list("criterion_key").annotate(Count("pk"))
    counts = dict(scores)
    for criterion in assignment.version.rubric:
        last = Learner.of(assignment, criterion.key).scorers().first()
        if counts.get(criterion.key, 0) >= next_run_at(last):
            try:
                start_training(assignment=assignment, criterion=criterion)
            except Refused:  # the Scorer tab gives the reason
                continue


@transaction.atomic
def use_scorer(*, learner: Learner, scorer: TrainedScorer | None) -> None:
    """Puts a trained scorer in use. With none, the general one adapts to the teacher's scores."""
    _locked(learner)
    if scorer and not learner.usable_scorers().filter(pk=scorer.pk).exists():
        raise Refused("That scorer can no longer be used.")
    learner.scorers().update(active=False)
    if scorer:
        learner.scorers().filter(pk=scorer.pk).update(active=True)
    _refresh(learner)


@transaction.atomic
def roll_back(*, learner: Learner) -> None:
    """Goes back to the trained scorer before the present one, or to none."""
    present = _locked(learner).active_scorer()
    if present is None:
        raise Refused("No trained scorer is in use.")
    use_scorer(learner=learner, scorer=learner.usable_scorers().filter(pk__lt=present.pk).first())


@transaction.atomic
def set_pooled(*, prompt: Prompt, pooled: bool) -> None:
    """Sets whether every teacher's scores on this prompt teach one scorer."""
    prompt.pooled = pooled
    prompt.save(update_fields=["pooled"])
    _refresh(Learner(prompt, None, ""))


@transaction.atomic
def forget(*, submissions: Iterable[Submission]) -> None:
    """Deletes every scorer that learnt from any of these essays, with its weights.

    Call it in the transaction that erases them or keeps them out of training.
    """
    # A run that is storing its result holds these locks, so it is either seen here or sees us.
    essays = Submission.objects.filter(pk__in=[submission.pk for submission in submissions])
    locked = lock_submissions(essays)
    scorers = set(TrainedScorer.objects.filter(learnt_from__in=locked).select_related("prompt"))
    for scorer in scorers:
        _refresh(Learner.behind(scorer))
    TrainedScorer.objects.filter(pk__in=[scorer.pk for scorer in scorers]).delete()
    delete_unused_files(scorer.weights_id for scorer in scorers if scorer.weights_id)


def _locked(learner: Learner) -> Learner:
    lock_prompt(learner.prompt.pk)
    return learner


def _refresh(learner: Learner) -> None:
    for assignment in learner.assignments().order_by("pk"):
        request_refresh(assignment, priority=claiming.NORMAL)
