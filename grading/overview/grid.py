"""The class page's grid: a row for each student and a column for each assignment."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.urls import reverse

from accounts.models import Student
from assignments.models import Assignment, Excusal
from assignments.rubrics.totals import total_by_key
from grading.models import Score
from grading.overview.rows import missing_label
from grading.review.status import STATUS, Status, counted


@dataclass(frozen=True)
class GridCell:
    status: str
    label: str
    url: str = ""
    total: str = ""  # of confirmed scores, such as "14 of 20"
    late: bool = False


EXCUSED = GridCell("excused", "Excused")


def grid(
    students: Sequence[Student], assignments: Sequence[Assignment]
) -> list[tuple[Student, list[GridCell]]]:
    """Each student's cell in each assignment. Prefetch the assignments' `version__criteria`."""
    excusals = Excusal.objects.filter(assignment__in=assignments)
    cells = _handed_in(students, assignments)
    for place in excusals.values_list("student", "assignment"):  # their grade is not handed back
        cells[place] = replace(EXCUSED, url=cells[place].url) if place in cells else EXCUSED
    missing = {a.pk: GridCell("missing", missing_label(a.due_later)) for a in assignments}
    return [
        (student, [cells.get((student.pk, a.pk), missing[a.pk]) for a in assignments])
        for student in students
    ]


def _handed_in(
    students: Sequence[Student], assignments: Sequence[Assignment]
) -> dict[tuple[int, int], GridCell]:
    submissions = counted().filter(assignment__in=assignments, student__in=students)
    rubrics = {a.pk: a.version.rubric for a in assignments}
    scores: dict[int, dict[str, float]] = defaultdict(dict)
    given = Score.objects.filter(review__submission__in=submissions)
    for pk, key, value in given.values_list("review__submission", "criterion_key", "value"):
        scores[pk][key] = value

    cells = {}
    columns = ("pk", "student", "assignment", "late", STATUS, "review__confirmed_at")
    for pk, student, assignment, late, state, confirmed in submissions.values_list(*columns):
        status = Status(state)
        shown = str(total_by_key(rubrics[assignment], scores[pk]) or "") if confirmed else ""
        url = reverse("review", args=[pk])
        cells[student, assignment] = GridCell(status.value, status.label, url, shown, late)
    return cells
