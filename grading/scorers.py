"""Whose scores teach which suggestions."""

from collections import defaultdict
from dataclasses import dataclass, replace

from django.db.models import F, QuerySet

from assignments.files import read_file
from assignments.models import Assignment, Prompt, Submission, Waiver
from grading.jobs import queue
from grading.models import Assessment, Job, Score, TrainedScorer
from mlcore.findings import Example, Findings
from mlcore.scoring import FEATURES_VERSION


class Waived:
    """The requirements that students need not meet, which no scorer may hold against them."""

    def __init__(self, assignments: QuerySet[Assignment]) -> None:
        self._positions: dict[tuple[int, int | None], set[int]] = defaultdict(set)
        waivers = Waiver.objects.filter(
            assignment__in=assignments, assignment__version__requirements__key=F("requirement_key")
        )
        for assignment, student, position in waivers.values_list(
            "assignment", "student", "assignment__version__requirements__position"
        ):
            self._positions[assignment, student].add(position)

    def findings(self, submission: Submission, assessment: Assessment) -> Findings:
        """What was found, less the answers to the student's waived requirements."""
        found = assessment.findings(submission.text)
        waived = self._positions[submission.assignment_id, submission.student_id]
        owed = (answer for position, answer in enumerate(found.answers) if position not in waived)
        return replace(found, answers=tuple(owed))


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

    @classmethod
    def behind(cls, scorer: TrainedScorer) -> "Learner":
        return cls(scorer.prompt, scorer.teacher_id, scorer.criterion_key)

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
        waived = Waived(self.assignments())
        essays = ((score.review.submission, score.value) for score in scores.order_by("pk"))
        return {s.pk: Example(waived.findings(s, s.assessment), value) for s, value in essays}

    def scorers(self) -> QuerySet[TrainedScorer]:
        return self.prompt.scorers.filter(teacher=self.teacher_id, criterion_key=self.criterion_key)

    def usable_scorers(self) -> QuerySet[TrainedScorer]:
        return self.scorers().filter(weights__isnull=False, features_version=FEATURES_VERSION)

    def active_scorer(self) -> TrainedScorer | None:
        return self.usable_scorers().filter(active=True).first()

    def active_weights(self) -> bytes | None:
        scorer = self.usable_scorers().filter(active=True).select_related("weights").first()
        return read_file(scorer.weights) if scorer and scorer.weights else None


def request_refresh(assignment: Assignment, *, priority: int = queue.URGENT) -> None:
    waiting = Job.objects.filter(kind="refresh", subject=assignment.pk, state=queue.WAITING)
    if not waiting.filter(priority__lt=priority).exists():
        queue.enqueue("refresh", assignment.pk, assignment=assignment, priority=priority)


def request_refresh_of_all(assignment: Assignment, *, priority: int = queue.URGENT) -> None:
    """Refreshes this assignment, then the others that learn from the same scores."""
    others = Learner.of(assignment).assignments().exclude(pk=assignment.pk)
    later = max(priority, queue.NORMAL)
    # In one order for every caller, or two teachers' saves could deadlock on these rows.
    for one in sorted([assignment, *others.filter(classroom__archived=False)], key=lambda a: a.pk):
        request_refresh(one, priority=priority if one is assignment else later)
