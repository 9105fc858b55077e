"""The file that Canvas's gradebook imports."""

from accounts.errors import Refused
from assignments.models import Assignment
from grading.exports.cells import Cell
from grading.exports.grades import MAX_POINTS, grade_out_of, results
from grading.intake.roster_match import Roll


def canvas_rows(assignment: Assignment, points: float, number: str = "") -> list[list[Cell]]:
    """The file's rows. Canvas finds the assignment by number, then title, or offers a new one.

    It keeps an existing column's own points, so `points` must be those. A blank would erase a
    grade that was entered in Canvas, so a student who has none here has no row.
    """
    if not 0 < points <= MAX_POINTS:
        raise Refused("Say how many points the assignment is worth in Canvas.")
    if number and not (number.isascii() and number.isdecimal()):
        raise Refused("The Canvas assignment number is made of digits, such as 5512.")
    column = f"{assignment.title} ({number})" if number else assignment.title
    rows: list[list[Cell]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column],
        ["Points Possible", "", "", "", "", points],
    ]
    roll = Roll(assignment, leavers=True)
    for result in results(assignment):
        if result.excused or result.score is not None:
            s, score = result.student, result.score
            value: Cell = "EX" if score is None else grade_out_of(assignment, score, points)
            # Canvas gives a name to the first who has it, and asks about one that it does not know.
            rows.append([result.name, roll.canvas_id(s.pk), s.sis_id, s.username, s.section, value])
    return rows
