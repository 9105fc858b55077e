"""Where each criterion of one essay stands: scored, suggested, or why it is neither."""

from dataclasses import dataclass

from assignments.models import Criterion
from assignments.rubrics.judging import CHOICES, choice_of
from assignments.rubrics.totals import Total, shown_total, worth
from grading.models import Job, Score, Suggestion
from grading.review.preferences import Preferences
from grading.review.state import Marking
from mlcore.scoring import MIN_EXAMPLES_WITHOUT_BASIS
from mlcore.task import Basis

MOST_BUTTONS = 13  # a longer scale is typed


@dataclass(frozen=True)
class Absence:
    """Why there is no suggestion: a few words for a table, and a sentence."""

    brief: str
    reason: str


@dataclass(frozen=True)
class ScoreStanding:
    criterion: Criterion
    score: Score | None
    pending: float | None
    suggestion: Suggestion | None
    absence: Absence | None
    worth: float  # the points that it can bring to the total

    @property
    def value(self) -> float | None:
        """The confirmed score, or failing that the suggested one."""
        if self.score:
            return self.score.value
        return self.suggestion.score if self.suggestion else None

    @property
    def chosen(self) -> float | None:
        """What confirming now would record."""
        return self.value if self.pending is None else self.pending

    @property
    def choices(self) -> tuple[float, ...]:
        points = self.criterion.scale.points
        return points if len(points) <= MOST_BUTTONS else ()

    @property
    def model(self) -> str:
        return Suggestion.MODELS[self.suggestion.model] if self.suggestion else ""

    @property
    def judges(self) -> str:
        return CHOICES[choice_of(self.criterion.basis, self.criterion.trait)]

    @property
    def range(self) -> str:
        if not self.suggestion:
            return ""
        low, high = self.suggestion.low, self.suggestion.high
        return f"{low:g}" if low == high else f"{low:g}–{high:g}"


def standings(marking: Marking, preferences: Preferences) -> list[ScoreStanding]:
    def standing(criterion: Criterion, points: float) -> ScoreStanding:
        key = criterion.key
        suggestion, score = marking.suggestions.get(key), marking.scores.get(key)
        absence = None if suggestion or score else _absence(marking, criterion)
        if suggestion and preferences.hide_suggestions:
            suggestion, absence = None, Absence("Hidden", "The suggestion is hidden.")
        pending = marking.edits.pending_scores.get(key)
        return ScoreStanding(criterion, score, pending, suggestion, absence, points)

    rubric = marking.assignment.version.rubric
    return list(map(standing, rubric, worth(rubric)))


def total_of(standings: list[ScoreStanding]) -> Total | None:
    """The total of the confirmed scores, with suggestions for the others."""
    return shown_total([one.criterion for one in standings], [one.value for one in standings])


def _absence(marking: Marking, criterion: Criterion) -> Absence:
    student, job = marking.submission.student, marking.job
    if criterion.teacher_only:
        return Absence("Yours to score", "This criterion is for the teacher alone to score.")
    if student and not student.machine_scores:
        return Absence("Machine scores off", "Machine scores are off for this student.")
    if marking.submission.revision_id is None:
        return Absence("No text", "There is no text to suggest a score from.")
    if job and job.state == Job.State.FAILED:
        return Absence("Not graded", "There is no suggestion, because grading failed.")
    if job:
        return Absence("Waiting", "There is no suggestion until the essay has been graded.")
    if criterion.basis == Basis.REQUIREMENTS:
        return Absence("No basis", "There are no requirements to base a suggestion on.")
    if not criterion.waits:
        return Absence("No suggestion", "There is no basis for a suggestion yet.")
    return Absence(
        "Waits for your scores",
        "This criterion matches no trait that can be judged without your scores. "
        f"Suggestions start once you have scored about {MIN_EXAMPLES_WITHOUT_BASIS} essays.",
    )
