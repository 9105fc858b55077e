"""From confirmed scores to a grade: weighted across criteria, then through the teacher's table."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise

from django.db import transaction

from accounts.errors import Refused
from accounts.models import Student
from accounts.versions import Gone, check_version, version_of
from assignments.locks import lock_assignment
from assignments.models import Assignment, Criterion
from assignments.rubrics.totals import one_scale, share, total
from grading.intake.roster_match import told_apart
from grading.review.state import Marking, markings
from mlcore.task import Scale

MAX_POINTS = 100_000
_PERCENT = Scale(0, 100, 10)
_MOST_ROWS = 21


@dataclass(frozen=True)
class Result:
    """One student's result. It has a `marking` only if confirmed, so no other can be exported."""

    student: Student
    name: str  # told apart from any namesake's
    status: str
    late: bool = False
    excused: bool = False
    marking: Marking | None = None
    score: float | None = None


def results(assignment: Assignment, *, text: bool = False) -> list[Result]:
    """The whole class in the roster's order, then any who have left it and have work here."""
    marked = {m.submission.student_id: m for m in markings(assignment, text=text)}
    excused = set(assignment.excusals.values_list("student", flat=True))
    students = {student.pk: student for student in assignment.classroom.students.all()}
    students |= {s.pk: s for marking in marked.values() if (s := marking.submission.student)}
    names = told_apart(assignment, students.values())

    def result(student: Student) -> Result:
        name, marking = names[student.pk], marked.get(student.pk)
        if student.pk in excused:
            return Result(student, name, "Excused", excused=True)
        if marking is None:
            return Result(student, name, "Not handed in")
        late = marking.submission.late
        if not marking.confirmed:
            return Result(student, name, "Not confirmed", late)
        scores = {key: score.value for key, score in marking.scores.items()}
        score = overall(assignment.version.rubric, scores)
        return Result(student, name, marking.status.label, late, False, marking, score)

    return [result(student) for student in students.values()]


def overall_scale(rubric: Sequence[Criterion]) -> Scale:
    """The scale that the criteria share, or a percentage if they differ."""
    return rubric[0].scale if one_scale(rubric) else _PERCENT


def overall(rubric: Sequence[Criterion], scores: Mapping[str, float]) -> float:
    """The total, on `overall_scale`."""
    if one_scale(rubric):
        return sum(c.weight * scores[c.key] for c in rubric) / sum(c.weight for c in rubric)
    counted = total(rubric, [scores[c.key] for c in rubric])
    return 100 * counted.points / counted.possible


def grade(assignment: Assignment, score: float) -> float:
    """The grade for a score, out of `points_possible`, interpolated between the table's rows."""
    scale = overall_scale(assignment.version.rubric)
    if not assignment.conversion:
        return assignment.points_possible * share(scale, score)
    if not table_fits(assignment):
        raise Refused("The rubric’s scale has changed. Fill in the grade table again, and save it.")
    table = assignment.conversion
    steps = (rows for rows in pairwise(table) if score <= rows[1][0])
    (low, least), (high, most) = next(steps, table[-2:])
    return float(least + (most - least) * (score - low) / (high - low))


def grade_out_of(assignment: Assignment, score: float, points: float) -> float:
    """The grade in an LMS's own points, rounded."""
    return rounded(grade(assignment, score) / assignment.points_possible * points)


def table_fits(assignment: Assignment) -> bool:
    table, scale = assignment.conversion, overall_scale(assignment.version.rubric)
    return not table or (table[0][0], table[-1][0]) == (scale.minimum, scale.maximum)


def table_scores(assignment: Assignment) -> list[float]:
    """The scores that the grade table has a row for, lowest first."""
    points = overall_scale(assignment.version.rubric).points
    every = 1 if len(points) <= _MOST_ROWS else math.ceil((len(points) - 1) / 10)
    saved = (score for score, _ in assignment.conversion) if table_fits(assignment) else ()
    return sorted({*points[::every], points[-1], *saved})


def table_version(assignment: Assignment) -> str:
    return version_of(assignment.points_possible, assignment.conversion)


@transaction.atomic
def set_conversion(
    *,
    assignment: Assignment,
    points: float,
    grades: Mapping[float, float],
    version: str | None = None,
) -> None:
    """Saves the points and the grade table. A missing end gets its share of the points.

    When the points change, so in proportion does each grade that is given as it was.
    """
    if not (present := lock_assignment(assignment.pk)):
        raise Gone("This assignment has been deleted.")
    changed = "Not saved. The grade table was changed after you opened this page."
    advice = "Look at it in another tab, then save again to replace it with this."
    check_version(version, table_version(present), f"{changed} {advice}")
    scale = overall_scale(assignment.version.rubric)
    if not 0 < points <= MAX_POINTS:
        raise Refused(f"The points possible must be above 0, and at most {MAX_POINTS:,}.")
    before, ratio = dict(assignment.conversion), points / assignment.points_possible
    if ratio != 1:
        grades = {s: rounded(g * ratio) if before.get(s) == g else g for s, g in grades.items()}
    lowest = min([points * share(scale, scale.minimum), *grades.values()])
    ends = {scale.minimum: lowest, scale.maximum: points} if grades else {}
    table = sorted({**ends, **grades}.items())
    if not all(0 <= value <= points for _, value in table):
        raise Refused(f"Each grade must be between 0 and {points:g}.")
    if any(lower[1] > higher[1] for lower, higher in pairwise(table)):
        raise Refused("A higher score cannot have a lower grade.")
    assignment.points_possible, assignment.conversion = points, [list(row) for row in table]
    assignment.save(update_fields=["points_possible", "conversion"])


def rounded(value: float) -> float:
    """Rounds to two places, with halves going up as they do by hand."""
    return float(Decimal(f"{value:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP))
