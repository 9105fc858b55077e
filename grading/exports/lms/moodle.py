"""Fills in the teacher's own Moodle worksheet."""

from collections import Counter
from dataclasses import dataclass
from html import escape

from accounts.errors import Refused
from assignments.models import Assignment
from grading.exports.cells import FORMULA, to_csv
from grading.exports.grades import grade, results, rounded
from grading.exports.lms.worksheet import read_worksheet
from grading.feedback.plain_text import feedback_text
from grading.intake.roster_match import Roll, moodle_ids


@dataclass(frozen=True)
class Filled:
    data: bytes
    left_out: list[str]  # what the worksheet has no place for, as sentences


def fill_worksheet(*, assignment: Assignment, data: bytes) -> Filled:
    """Rows with no confirmed score stay as they were. Participant numbers are remembered."""
    sheet, roll = read_worksheet(data), Roll(assignment, leavers=True)
    due = {r.student.pk: r for r in results(assignment, text=True) if r.marking}
    hints = [sheet.hint(row) for row in sheet.rows]
    keys = [roll.match(hint).key if hint else None for hint in hints]
    rows_of, known = Counter(keys), moodle_ids(assignment)
    listed = {hint.lms_id for hint in hints if hint}
    if known and listed.isdisjoint(known.values()):
        raise Refused(
            "This worksheet has none of the participant numbers that the essays came with, "
            "so it is for another Moodle assignment. Download this assignment’s worksheet."
        )
    for row, hint, key in zip(sheet.rows, hints, keys, strict=True):
        result = due.pop(key, None) if key and rows_of[key] == 1 else None
        if hint and result and result.marking and result.score is not None:
            share = grade(assignment, result.score) / assignment.points_possible
            value = f"{rounded(share * sheet.most(row)):.2f}"
            row[sheet.grade] = value.replace(".", ",") if "," in row[sheet.maximum] else value
            if sheet.comments is not None:
                row[sheet.comments] = _as_html(feedback_text(result.marking.feedback()))
            roll.remember(hint, result.marking.submission)
    left_out = [f"No single row matches {result.student}." for result in due.values()]
    if sheet.comments is None:
        left_out.append("It has no column for feedback comments, so it can carry only grades.")
    return Filled(to_csv([sheet.header, *sheet.rows]), left_out)


def _as_html(text: str) -> str:
    """Moodle shows the cell as HTML, so an entity can keep a spreadsheet from running it."""
    html = escape(text, quote=False).replace("\n", "<br>")
    return f"&#{ord(html[0])};{html[1:]}" if FORMULA.match(html) else html
