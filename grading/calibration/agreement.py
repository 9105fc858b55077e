"""How a teacher's scores compare with what was suggested before they gave them."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean

from accounts.models import User
from assignments.access import assignments_of
from assignments.models import Assignment, Criterion
from grading.models import Score
from grading.review.authors import authors, score_part
from grading.review.status import counted
from mlcore import metrics
from mlcore.task import Scale

TRUSTED_QWK = 0.70
ENOUGH_ESSAYS = 30


@dataclass(frozen=True)
class Band:
    label: str
    count: int
    percent: float
    agrees: bool


@dataclass(frozen=True)
class Agreement:
    scale: Scale
    teacher: list[float]
    suggested: list[float]
    classes: int = 1

    @classmethod
    def of(cls, assignment: Assignment, criterion: Criterion, teacher: User) -> "Agreement":
        """The teacher's own scores of the drafts that count, in their classes on this prompt."""
        same_prompt = assignments_of(teacher).filter(version__prompt=assignment.version.prompt_id)
        rows = Score.objects.filter(
            review__submission__in=counted().filter(assignment__in=same_prompt),
            criterion_key=criterion.key,
            how=Score.How.TEACHER,
        ).values_list(
            *("value", "suggested", "review__submission__assignment__classroom"),
            *("review__authors", "review__edits__verdicts", "review__before_verdicts"),
        )
        known = [
            (value, suggested, classroom)
            for value, suggested, classroom, recorded, verdicts, before in rows
            if suggested is not None
            and teacher.pk in authors(recorded, score_part(criterion.key))
            and (not verdicts or criterion.key in before)  # or it may only echo the verdicts
        ]
        given, offered = [row[0] for row in known], [row[1] for row in known]
        return cls(criterion.scale, given, offered, len({row[2] for row in known}))

    @property
    def count(self) -> int:
        return len(self.teacher)

    @property
    def agreed(self) -> int:
        return round((self.exact or 0) * self.count)

    @property
    def exact(self) -> float | None:
        return metrics.exact_agreement(self.teacher, self.suggested)

    @property
    def adjacent(self) -> float | None:
        return metrics.adjacent_agreement(self.teacher, self.suggested, self.scale)

    @property
    def qwk(self) -> float | None:
        return metrics.qwk(self.teacher, self.suggested, self.scale)

    @property
    def smd(self) -> float | None:
        return metrics.standardised_mean_difference(self.teacher, self.suggested)

    @property
    def leaning(self) -> str:
        gap = round(fmean(self.suggested) - fmean(self.teacher), 1)
        if not gap:
            return "On average they were neither higher nor lower than your scores."
        way = "higher" if gap > 0 else "lower"
        return f"On average they were {abs(gap):g} {way} than your scores."

    @property
    def warnings(self) -> list[str]:
        warnings, qwk = [], self.qwk
        if self.count < ENOUGH_ESSAYS:
            warnings.append(
                f"That is too few essays to tell. The figures settle from about {ENOUGH_ESSAYS}."
            )
        elif qwk is None:
            warnings.append("Every score is the same, so this cannot show how good the scorer is.")
        if qwk is not None and qwk < TRUSTED_QWK:
            warnings.append(
                f"Agreement is low: QWK is below {TRUSTED_QWK:.2f}. "
                "Read each essay yourself rather than accept suggestions in bulk."
            )
        return warnings

    @property
    def bands(self) -> list[Band]:
        """Counts the gaps by size. On a long scale, a near miss is a tenth of it."""
        near = self.scale.step * max(1, (len(self.scale.points) - 1) // 10)
        gaps = (round((s - t) / near, 6) for t, s in zip(self.teacher, self.suggested, strict=True))
        counts = Counter((gap > 0) + (gap > 1) - (gap < 0) - (gap < -1) for gap in gaps)
        close = f"{near:g}" if near == self.scale.step else f"Up to {near:g}"
        labels = {
            2: f"More than {near:g} higher",
            1: f"{close} higher",
            0: "The same",
            -1: f"{close} lower",
            -2: f"More than {near:g} lower",
        }
        return [
            Band(label, counts[band], 100 * counts[band] / self.count, band == 0)
            for band, label in labels.items()
        ]
