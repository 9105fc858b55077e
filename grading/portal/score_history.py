"""One student's released scores over time, as a chart for the total and for each criterion."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from accounts.models import Student
from assignments.rubrics.totals import Total, share, total_by_key
from grading.models import Release
from grading.review.state import released_feedback


@dataclass(frozen=True)
class Bar:
    label: str
    at: datetime
    score: Total
    percent: int


@dataclass(frozen=True)
class Chart:
    name: str
    bars: list[Bar]  # oldest first

    @property
    def change(self) -> int | None:
        """The latest percentage less the one before it. Shares compare across unlike scales."""
        return self.bars[-1].percent - self.bars[-2].percent if len(self.bars) > 1 else None


def charts(enrolments: Iterable[Student]) -> list[Chart]:
    """The total's chart, then the criteria's. Criteria of one name are one, whatever the rubric."""
    releases = list(
        Release.objects.filter(submission__student__in=enrolments)
        .select_related("submission__assignment__version")
        .prefetch_related("submission__assignment__version__criteria")
        .order_by("submission__assignment__created_at", "submission__number")
    )
    drafts = Counter(release.submission.assignment_id for release in releases)
    totals, criteria, names = [], defaultdict(list), dict[str, str]()
    for release in releases:
        submission, feedback = release.submission, released_feedback(release)
        assignment, at = submission.assignment, submission.created_at
        label = assignment.title + f", draft {submission.number}" * (drafts[assignment.pk] > 1)
        scores = {level.key: level.score for level in feedback.levels}
        if total := feedback.total or total_by_key(assignment.version.rubric, scores):
            first, *others = feedback.levels
            part = total.points / total.possible if others else share(first, first.score)
            totals.append(Bar(label, at, total, round(100 * part)))
        for level in feedback.levels:
            name = names.setdefault(level.name.casefold(), level.name)
            percent = round(100 * share(level, level.score))
            criteria[name].append(Bar(label, at, Total(level.score, level.maximum), percent))
    each = [Chart(name, bars) for name, bars in criteria.items()]
    return [Chart("Total", totals), *each] if len(each) > 1 and totals else each
