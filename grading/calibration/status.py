"""Which scorer a criterion's suggestions come from, and what would move it up."""

from dataclasses import dataclass

from assignments.models import Assignment, Criterion
from grading.models import Job, Suggestion, TrainedScorer
from grading.scorers.learners import Learner, carried_from
from grading.scorers.training import next_run_at, obstacle
from mlcore.findings import Rung
from mlcore.requirements.kinds import with_kinds
from mlcore.scoring import FEATURES_VERSION, MIN_EXAMPLES_WITHOUT_BASIS, MIN_TRAINING_EXAMPLES
from mlcore.scoring.rungs import first_rung
from mlcore.task import Basis, RequirementKind

RUNS_SHOWN = 8


@dataclass(frozen=True)
class Run:
    scorer: TrainedScorer
    job: Job | None  # while it is owed, or if it died
    usable: bool

    @property
    def under_way(self) -> bool:
        return self.job is not None and self.job.state != Job.State.FAILED

    @property
    def problem(self) -> str:
        return self.job.message if self.job else self.scorer.message


@dataclass(frozen=True)
class ScorerStatus:
    """Which scorer a criterion's suggestions come from."""

    criterion: Criterion
    scores: list[float]
    active: TrainedScorer | None
    runs: list[Run]  # newest first
    carried: int = 0  # scores from the teacher's other prompts

    @classmethod
    def of(cls, assignment: Assignment, criterion: Criterion) -> "ScorerStatus":
        learner = Learner.of(assignment, criterion.key)
        scorers = list(learner.scorers()[:RUNS_SHOWN])
        jobs = Job.objects.filter(kind="train", subject__in=[scorer.pk for scorer in scorers])
        job_of = {job.subject: job for job in jobs}
        usable = list(learner.usable_scorers())
        return cls(
            criterion,
            list(learner.scores().values_list("value", flat=True)),
            next((scorer for scorer in usable if scorer.active), None),
            [Run(scorer, job_of.get(scorer.pk), scorer in usable) for scorer in scorers],
            sum(other.scores().count() for other in carried_from(assignment, criterion)),
        )

    @property
    def learns(self) -> bool:
        return not self.criterion.teacher_only and self.criterion.basis != Basis.REQUIREMENTS

    @property
    def rung(self) -> Rung | None:
        """The scorer in use, or none where nothing is suggested."""
        if not self.learns:
            return None if self.criterion.teacher_only else Rung.REQUIREMENTS
        if self.active:
            return Rung.TRAINED
        if len(self.scores) + self.carried >= self._needed_to_adapt:
            return Rung.ADAPTED
        version = self.criterion.version
        kinds = (one.kind for one in with_kinds(version.task).requirements)
        checked = any(kind is not RequirementKind.TEACHER for kind in kinds)
        return first_rung(self.criterion.for_scoring, bool(version.article_list), checked)

    @property
    def outdated(self) -> bool:
        """Whether the scorer that was in use fits an earlier encoding, and is not retrained yet."""
        finished = next((run for run in self.runs if not run.under_way), None)
        was_in_use = any(run.scorer.active and not run.usable for run in self.runs)
        return (
            was_in_use
            and finished is not None
            and finished.scorer.features_version != FEATURES_VERSION
        )

    @property
    def steps(self) -> list[tuple[str, str, bool]]:
        """Each rung's name, what it takes, and whether it is the one in use."""
        first = "No suggestions yet"
        if start := ScorerStatus(self.criterion, [], None, []).rung:
            first = Suggestion.MODELS[start]
        adapted = f"Needs {_essays(self._needed_to_adapt)}"
        trained = f"Needs {_essays(MIN_TRAINING_EXAMPLES)}"
        return [
            (first, "With no scored essays", self.rung == start),
            (Suggestion.MODELS[Rung.ADAPTED], adapted, self.rung == Rung.ADAPTED),
            (Suggestion.MODELS[Rung.TRAINED], trained, self.rung == Rung.TRAINED),
        ]

    @property
    def obstacle(self) -> str:
        return obstacle(self.criterion, self.scores)

    @property
    def training(self) -> Run | None:
        return next((run for run in self.runs if run.under_way), None)

    @property
    def advice(self) -> str:
        count = len(self.scores)
        if not self.learns:
            return self.obstacle
        if self.carried and not count:
            return f"It starts from {_essays(self.carried)} on your other prompts with this rubric."
        if not self.active and count < self._needed_to_adapt:
            more = self._needed_to_adapt - count
            return f"Score {more} essay{'s' * (more > 1)} and it starts to follow your standard."
        due = next_run_at(self.runs[0].scorer if self.runs else None)
        learnt = f"It is learning from {_essays(count)}, and adapts with each new one."
        if count < due:
            return f"{learnt} With {due - count} more, it trains a scorer for this prompt."
        return f"{learnt} {self.obstacle}"

    @property
    def _needed_to_adapt(self) -> int:
        return MIN_EXAMPLES_WITHOUT_BASIS if self.criterion.waits else 1


def _essays(count: int) -> str:
    return f"{count:,} scored essay{'s' * (count != 1)}"
