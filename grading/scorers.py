"""Whose scores teach which suggestions."""

from dataclasses import dataclass

from django.db.models import QuerySet

from assignments.models import Assignment, Prompt
from grading.jobs import queue
from grading.models import Job, Score, TrainedScorer
from mlcore.findings import Example
from mlcore.scoring import FEATURES_VERSION


@dataclass(frozen=True)
class Learner:
    """A criterion of one teacher's use of a prompt, or of everyone's if an admin pooled it."""

    prompt: Prompt
    teacher_id: int | None
    criterion_key: str

    @classmethod
    def of(cls, assignment: Assignment, criterion_key: str = "") -> "Learner":
        prompt = assignment.version.prompt
        return cls(prompt, None if prompt.pooled else assignment.teacher_id, criterion_key)

    def assignments(self) -> QuerySet[Assignment]:
        every = Assignment.objects.filter(version__prompt=self.prompt)
        return every if self.teacher_id is None else every.filter(teacher=self.teacher_id)

    def scores(self) -> QuerySet[Score]:
        """The scores that may be learnt from."""
        return (
            Score.objects.filter(
                review__submission__assignment__in=self.assignments(),
                review__submission__assessment__features__version=FEATURES_VERSION,
                criterion_key=self.criterion_key,
            )
            .exclude(how=Score.How.BULK)
            .exclude(review__submission__student__machine_scores=False)
        )

    def examples(self) -> dict[int, Example]:
        """By submission id."""
        scores = self.scores().select_related(
            "review__submission__assessment", "review__submission__revision"
        )
        essays = ((score.review.submission, score.value) for score in scores.order_by("pk"))
        return {s.pk: Example(s.assessment.findings(s.text), value) for s, value in essays}

    def scorers(self) -> QuerySet[TrainedScorer]:
        return self.prompt.scorers.filter(teacher=self.teacher_id, criterion_key=self.criterion_key)

    def active_scorer(self) -> TrainedScorer | None:
        return self.scorers().filter(active=True, features_version=FEATURES_VERSION).first()


def request_refresh(assignment: Assignment, *, priority: int = queue.URGENT) -> None:
    waiting = Job.objects.filter(kind="refresh", subject=assignment.pk, state=queue.WAITING)
    if not waiting.filter(priority__lt=priority).exists():
        queue.enqueue("refresh", assignment.pk, assignment=assignment, priority=priority)


def request_refresh_of_all(assignment: Assignment, *, priority: int = queue.URGENT) -> None:
    """Refreshes this assignment, then the others that learn from the same scores."""
    request_refresh(assignment, priority=priority)
    others = Learner.of(assignment).assignments().exclude(pk=assignment.pk)
    for other in others.filter(classroom__archived=False).order_by("pk"):
        request_refresh(other, priority=max(priority, queue.NORMAL))
