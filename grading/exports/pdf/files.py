"""Feedback as PDF: one file for the class, or a zip with a file for each student."""

import io
import threading
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Frame, Paragraph

from accounts.errors import Refused
from accounts.models import Student
from assignments.models import Assignment
from grading.exports.grades import results
from grading.exports.pdf.fonts import FONT, load_font, markup
from grading.exports.pdf.pages import feedback_pages
from grading.feedback.content import Feedback
from grading.intake.roster_match import Roll
from grading.web.filenames import safe_filename

PAPERS = {"a4": A4, "letter": LETTER}

_EMBEDDING = threading.Lock()  # reportlab's fonts each keep one position in their file
_MARGIN = 18 * mm
_FOOTER = ParagraphStyle("footer", fontName=FONT, fontSize=8, alignment=2)


@dataclass(frozen=True)
class Printing:
    paper: str = "a4"
    two_sided: bool = False  # so that no sheet holds two students' feedback


def class_pdf(assignment: Assignment, printing: Printing) -> bytes:
    return _pdf(assignment, _confirmed(assignment), printing)


def feedback_zip(assignment: Assignment, printing: Printing) -> bytes:
    buffer, roll = io.BytesIO(), Roll(assignment, leavers=True)
    taken: set[str] = set()
    with zipfile.ZipFile(buffer, "w") as archive:
        for student, feedback in _confirmed(assignment):
            # Moodle splits the name at underscores, and passes over one that starts with "~".
            name = safe_filename(student.name.replace("_", " ").lstrip("~"))
            if number := roll.moodle_number(student.pk):
                name = f"{name}_{number}_assignsubmission_file_Feedback"
            while name.casefold() in taken:
                name = f"{name} ({student.pk})"
            taken.add(name.casefold())
            pdf = _pdf(assignment, [(student, feedback)], Printing(printing.paper))
            archive.writestr(f"{name}.pdf", pdf)
    return buffer.getvalue()


def _confirmed(assignment: Assignment) -> list[tuple[Student, Feedback]]:
    found = [(r.student, r.marking.feedback()) for r in results(assignment, text=True) if r.marking]
    if not found:
        raise Refused("There is no feedback to hand back until you confirm an essay’s score.")
    return found


def _pdf(
    assignment: Assignment, essays: Sequence[tuple[Student, Feedback]], printing: Printing
) -> bytes:
    load_font()
    buffer = io.BytesIO()
    width, height = PAPERS[printing.paper]
    canvas = Canvas(buffer, (width, height), lang="en")
    canvas.setTitle(f"Feedback: {assignment.title}")
    subtitle = f"{assignment.title} · {assignment.classroom}"
    for student, feedback in essays:
        waiting, page = list(feedback_pages(student.name, subtitle, feedback)), 0
        while waiting:
            page += 1
            frame = Frame(_MARGIN, _MARGIN, width - 2 * _MARGIN, height - 2 * _MARGIN)
            _fill(frame, waiting, canvas)
            footer = Paragraph(f"{markup(student.name)} · page {page}", _FOOTER)
            _, tall = footer.wrap(width - 2 * _MARGIN, _MARGIN)
            footer.drawOn(canvas, _MARGIN, _MARGIN - tall)
            canvas.showPage()
        if printing.two_sided and page % 2:
            canvas.showPage()
    with _EMBEDDING:
        canvas.save()
    return buffer.getvalue()


def _fill(frame: Frame, waiting: list[Flowable], canvas: Canvas) -> None:
    """Draws as much as fits on a page, and leaves the rest waiting."""
    frame.addFromList(waiting, canvas)
    if waiting and len(parts := frame.split(waiting[0], canvas)) > 1:
        frame.add(parts[0], canvas)
        waiting[:1] = parts[1:]
