"""The class's grades as the rows of a spreadsheet."""

from collections.abc import Sequence

from assignments.models import Assignment
from assignments.rubrics.totals import worth
from grading.exports.cells import Cell
from grading.exports.grades import Result, grade, overall_scale, results, rounded
from grading.feedback.labels import VERDICTS


def class_rows(assignment: Assignment) -> list[list[Cell]]:
    version = assignment.version
    rubric, scale = version.rubric, overall_scale(version.rubric)
    possible = rounded(sum(worth(rubric)))
    header: list[Cell] = [
        *("Student", "Email", "Username", "Student ID", "Status", "Late"),
        *(f"{criterion.name} ({criterion.scale})" for criterion in rubric),
        *([f"Weighted score ({scale})", f"Total (out of {possible:g})"] if len(rubric) > 1 else []),
        _grade_heading(assignment),
        *(f"R{n}: {r.text}" for n, r in enumerate(version.requirement_list, 1)),
        "Comment",
    ]

    def row(result: Result) -> list[Cell]:
        student, marking = result.student, result.marking
        cells: list[Cell] = [result.name, student.email, student.username, student.sis_id]
        cells += [result.status, "Late" if result.late else ""]
        if marking and result.score is not None:
            cells += [marking.scores[criterion.key].value for criterion in rubric]
            cells += [rounded(result.score), rounded(marking.total.points)] if marking.total else []
            cells += [_grade(assignment, result)]
            cells += [VERDICTS[line.met] for line in marking.requirements]
            cells += [marking.edits.comment]
        return cells + [None] * (len(header) - len(cells))

    return [header, *map(row, results(assignment))]


def section_rows(sections: Sequence[Assignment]) -> list[list[Cell]]:
    """Several classes in one table. They share a rubric, but each may be out of its own points."""
    if len(sections) == 1:
        return class_rows(sections[0])
    table: list[list[Cell]] = []
    for section in sections:
        header, *rows = class_rows(section)
        at = header.index(_grade_heading(section))
        table = table or [["Class", *header[:at], "Grade", "Out of", *header[at + 1 :]]]
        name, points = section.classroom.name, section.points_possible
        table += [[name, *row[: at + 1], points, *row[at + 1 :]] for row in rows]
    return table


def _grade_heading(assignment: Assignment) -> str:
    return f"Grade (out of {assignment.points_possible:g})"


def _grade(assignment: Assignment, result: Result) -> float | None:
    return None if result.score is None else rounded(grade(assignment, result.score))
