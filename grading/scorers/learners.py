"""Whose scores teach which suggestions."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any

import msgspec
from django.db.models import Exists, OuterRef, Q, QuerySet

from assignments.files import read_file
from assignments.models import Assignment, Criterion, Prompt, Requirement, Submission, Waiver
from grading.feedback.checklist import answers_to_score
from grading.feedback.content import Edits
from grading.models import Assessment, Job, Score, TrainedScorer
from grading.queue import claiming
from mlcore.findings import Example, Findings
from mlcore.scoring import FEATURES_VERSION, MOST_EXAMPLES
from mlcore.task import LANGUAGE_TRAITS

PROMPTS_CARRIED = 3
_PROMPTS_KEPT = 1 + PROMPTS_CARRIED  # whose scored essays a worker holds in memory

_Row = tuple[Any, ...]


class Rulings:
    """Teachers' waivers and verdicts, which a scorer takes over what the machine found."""

    def __init__(self, assignments: QuerySet[Assignment]) -> None:
        self._keys: dict[int, list[str]] = defaultdict(list)
        requirements = Requirement.objects.filter(version__in=assignments.values("version"))
        for version, key in requirements.values_list("version", "key"):
            self._keys[version].append(key)
        self._waived: dict[tuple[int, int | None], set[str]] = defaultdict(set)
        waivers = Waiver.objects.filter(assignment__in=assignments)
        for assignment, student, key in waivers.values_list(
            "assignment", "student", "requirement_key"
        ):
            self._waived[assignment, student].add(key)

    def findings(self, submission: Submission, assessment: Assessment) -> Findings:
        found, review = assessment.findings(submission.text), getattr(submission, "review", None)
        verdicts = msgspec.convert(review.edits, Edits).verdicts if review else {}
        waived = self._waived[submission.assignment_id, submission.student_id]
        keys = self._keys[assessment.version_id]
        return replace(found, answers=answers_to_score(keys, found.answers, verdicts, waived))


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
        """The scores that may be learnt from. With no key, those of every criterion."""
        scores = _teaching_scores().filter(review__submission__in=self.scored_essays())
        return scores.filter(criterion_key=self.criterion_key) if self.criterion_key else scores

    def scored_essays(self) -> QuerySet[Submission]:
        """The essays that may be learnt from, on any criterion."""
        return Submission.objects.filter(
            Exists(_teaching_scores().filter(review=OuterRef("review"))),
            assignment__in=self.assignments(),
            assessment__features__version=FEATURES_VERSION,
        ).exclude(student__machine_scores=False)

    def examples(self) -> dict[int, Example]:
        """Return them all by submission id, oldest first."""
        values = dict(self.scores().order_by("pk").values_list("review__submission", "value"))
        essays = self.essays(values)
        return {pk: Example(essays[pk], value) for pk, value in values.items() if pk in essays}

    def essays(self, submissions: Iterable[int]) -> dict[int, Findings]:
        rulings = Rulings(self.assignments())
        assessed = Submission.objects.filter(assessment__isnull=False)
        found = assessed.select_related("assessment", "revision", "review").in_bulk(submissions)
        return {pk: rulings.findings(one, one.assessment) for pk, one in found.items()}

    def scorers(self) -> QuerySet[TrainedScorer]:
        return self.prompt.scorers.filter(teacher=self.teacher_id, criterion_key=self.criterion_key)

    def usable_scorers(self) -> QuerySet[TrainedScorer]:
        return self.scorers().filter(weights__isnull=False, features_version=FEATURES_VERSION)

    def active_scorer(self) -> TrainedScorer | None:
        return self.usable_scorers().filter(active=True).first()

    def active_weights(self) -> bytes | None:
        scorer = self.usable_scorers().filter(active=True).select_related("weights").first()
        return read_file(scorer.weights) if scorer and scorer.weights else None


class LatestScores:
    """The scores on a prompt that suggestions adapt to, read once for all of its criteria."""

    def __init__(self, learner: Learner) -> None:
        """`learner` names no criterion."""
        latest = learner.scored_essays().order_by("-pk")[:MOST_EXAMPLES]
        rows = latest.values_list(
            "pk", "review__version", "student", "assessment", "assessment__created_at"
        )
        waivers = Waiver.objects.filter(assignment__in=learner.assignments()).order_by("pk")
        self._learner, self._rows = learner, tuple(rows)
        self._waivers = tuple(waivers.values_list())
        self._digest = digest((self._rows, self._waivers))
        self._scores: dict[str, list[tuple[int, float]]] = defaultdict(list)
        given = _teaching_scores().filter(review__submission__in=[row[0] for row in rows])
        for key, essay, value in given.order_by("pk").values_list(
            "criterion_key", "review__submission", "value"
        ):
            self._scores[key].append((essay, value))

    def state(self, criterion_key: str) -> str:
        """A value that changes whenever the criterion's examples do."""
        return digest(self._digest, self._scores[criterion_key])

    def examples(self, criterion_key: str) -> list[Example]:
        """Return them oldest first. An essay is loaded again only after it has changed."""
        essays, scores = self._essays, self._scores[criterion_key]
        return [Example(essays[pk], value) for pk, value in scores if pk in essays]

    @cached_property
    def _essays(self) -> dict[int, Findings]:
        held = _held_essays(self._learner, self._waivers)
        known = held.copy()  # another thread may be changing it
        if missing := {row[0]: row for row in self._rows if row not in known}:
            known |= {missing[pk]: found for pk, found in self._learner.essays(missing).items()}
        present = {row: known[row] for row in self._rows if row in known}
        held.clear()
        held.update(present)
        return {row[0]: found for row, found in present.items()}


def digest(*inputs: object) -> str:
    return blake2b(msgspec.msgpack.encode(inputs), digest_size=16).hexdigest()


def _teaching_scores() -> QuerySet[Score]:
    return Score.objects.exclude(how=Score.How.BULK)


@lru_cache(_PROMPTS_KEPT)
def _held_essays(learner: Learner, waivers: tuple[_Row, ...]) -> dict[_Row, Findings]:
    """Where a prompt's scored essays are kept, each under a row that changes when it does."""
    return {}


def twins_of(assignment: Assignment, criterion: Criterion) -> list[Criterion]:
    """The same language criterion in the teacher's other prompts, the latest first."""
    prompt = assignment.version.prompt
    if criterion.trait not in LANGUAGE_TRAITS or prompt.pooled:
        return []
    same = ("name", "trait", "minimum", "maximum", "step")
    alike = Criterion.objects.filter(
        version__in=Assignment.objects.filter(teacher=assignment.teacher_id).values("version"),
        **{name: getattr(criterion, name) for name in same},
    ).exclude(version__prompt=prompt)
    latest = alike.select_related("version__prompt").order_by("-pk")
    return [twin for twin in latest if twin.levels == criterion.levels]


def carried_from(assignment: Assignment, criterion: Criterion) -> list[Learner]:
    """Other prompts whose scores count here: good grammar is the same on any topic."""
    twins = twins_of(assignment, criterion)
    learners = (Learner(twin.version.prompt, assignment.teacher_id, twin.key) for twin in twins)
    return list(dict.fromkeys(learners))[:PROMPTS_CARRIED]


def request_refresh(assignment: Assignment, *, priority: int = claiming.URGENT) -> None:
    waiting = Job.objects.filter(kind="refresh", subject=assignment.pk, state=claiming.WAITING)
    if not waiting.filter(priority__lt=priority).exists():
        claiming.enqueue("refresh", assignment.pk, assignment=assignment, priority=priority)


def request_refresh_of_all(assignment: Assignment, *, priority: int = claiming.URGENT) -> None:
    """Refreshes this assignment, then the others that learn from the same scores."""
    twins = [twin for c in assignment.version.rubric for twin in twins_of(assignment, c)]
    unmarked = Submission.objects.filter(assignment=OuterRef("pk"), review__confirmed_at=None)
    carried_to = Assignment.objects.filter(
        Exists(unmarked), teacher=assignment.teacher_id, version__criteria__in=twins
    )
    others = Assignment.objects.filter(
        Q(pk__in=Learner.of(assignment).assignments()) | Q(pk__in=carried_to)
    ).exclude(pk=assignment.pk)
    later = max(priority, claiming.NORMAL)
    # In one order for every caller, or two teachers' saves could deadlock on these rows.
    for one in sorted([assignment, *others.filter(classroom__archived=False)], key=lambda a: a.pk):
        request_refresh(one, priority=priority if one is assignment else later)
