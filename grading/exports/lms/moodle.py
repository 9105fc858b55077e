"""Fills in the teacher's own Moodle worksheet."""

from collections import Counter
from dataclasses import dataclass
from html import escape

from accounts.errors import Refused
from assignments.models import Assignment
from grading.exports.cells import FORMULA, to_csv
from grading.exports.grades import Result, grade_out_of, results
from grading.exports.lms.worksheet import read_worksheet
from grading.feedback.plain_text import feedback_text
from grading.intake.roster_match import Roll


@dataclass(frozen=True)
class Filled:
    data: bytes
    left_out: list[Result]  # the students whom no single row matches
    has_comments: bool
    numbers: dict[int, str]  # the participant number of each filled row, by student


def fill_worksheet(*, assignment: Assignment, data: bytes) -> Filled:
    """Fills in the grades and comments, and drops every row that it does not fill.

    Moodle strips the formatting from the comments in a worksheet, and would take the stripped
    ones back as changes.
    """
    sheet, roll = read_worksheet(data), Roll(assignment, leavers=True)
    due = {r.student.pk: r for r in results(assignment, text=True) if r.marking}
    hints = [sheet.hint(row) for row in sheet.rows]
    known = {number for key in roll.students for number in roll.came_with(key, "moodle")}
    listed = {hint.lms_id for hint in hints if hint}
    if known and listed.isdisjoint({*known, *roll.typed_numbers.values()}):
        raise Refused(
            "This worksheet has none of the participant numbers that the essays came with, "
            "so it is for another Moodle assignment. Download this assignment’s worksheet."
        )
    keys = [roll.match(hint).key if hint else None for hint in hints]
    rows_of, rows, numbers = Counter(keys), [], {}
    for row, hint, key in zip(sheet.rows, hints, keys, strict=True):
        result = due.pop(key, None) if key and rows_of[key] == 1 else None
        if hint and result and result.marking and result.score is not None:
            value = f"{grade_out_of(assignment, result.score, sheet.most(row)):.2f}"
            row[sheet.grade] = value.replace(".", ",") if "," in row[sheet.maximum] else value
            if sheet.comments is not None:
                row[sheet.comments] = _as_html(feedback_text(result.marking.feedback()))
            rows.append(row)
            numbers[result.student.pk] = hint.lms_id
    filled = to_csv([sheet.header, *rows])
    return Filled(filled, list(due.values()), sheet.comments is not None, numbers)


def _as_html(text: str) -> str:
    """The text as HTML for Moodle. A leading entity keeps a spreadsheet from running it."""
    html = escape(text, quote=False).replace("\n", "<br>")
    return f"&#{ord(html[0])};{html[1:]}" if FORMULA.match(html) else html
