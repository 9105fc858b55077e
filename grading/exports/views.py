"""The Hand back tab: the grade table, and every download."""

from collections.abc import Callable, Sized
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, for_teachers
from accounts.errors import Refused
from accounts.versions import Conflict
from assignments.access import get_assignment, sections_of
from assignments.models import Assignment
from grading.exports import cells, gradebooks, grades
from grading.exports.cautions import cautions, unread_files_of_nobody
from grading.exports.lms.canvas import canvas_rows
from grading.exports.lms.moodle import fill_worksheet
from grading.exports.lms.worksheet import MAX_WORKSHEET_BYTES
from grading.exports.pdf.files import ClassPdf, FeedbackZip
from grading.exports.pdf.typesetting import printable
from grading.intake.lms_ids import keep_worksheet_numbers
from grading.intake.roster_match import Roll
from grading.review.preferences import Preferences
from grading.web.downloads import attachment, attachment_in_steps
from grading.web.numbers import typed_number
from grading.web.sections import chosen_sections

_CSV = "text/csv; charset=utf-8"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def _with_assignment(
    view: Callable[[SignedIn, Assignment], HttpResponseBase],
) -> Callable[..., HttpResponseBase]:
    """Finds the assignment, and shows any refusal on the tab."""

    @wraps(view)
    def found(request: SignedIn, assignment_id: int) -> HttpResponseBase:
        assignment = get_assignment(request.user, assignment_id)
        try:
            return view(request, assignment)
        except Refused as error:
            return _tab(request, assignment, status=400, refusal=str(error))

    return found


@for_teachers
@_with_assignment
def hand_back(request: SignedIn, assignment: Assignment) -> HttpResponse:
    if request.method != "POST":
        return _tab(request, assignment)
    typed = {s: request.POST.get(_field(s), "") for s in grades.table_scores(assignment)}
    try:
        grades.set_conversion(
            assignment=assignment,
            points=typed_number(request.POST.get("points", "")),
            grades={score: typed_number(text) for score, text in typed.items() if text.strip()},
            version=request.POST.get("version"),
        )
    except Conflict as conflict:
        return _tab(request, assignment, 409, refusal=str(conflict), table_version=conflict.version)
    messages.success(request, "The grade table was saved.")
    return redirect("hand-back", assignment.pk)


def _tab(request: SignedIn, assignment: Assignment, status: int = 200, **more: Any) -> HttpResponse:
    results, fits = grades.results(assignment), grades.table_fits(assignment)
    confirmed = [result.student for result in results if result.marking]
    saved = {score: f"{grade:g}" for score, grade in assignment.conversion} if fits else {}
    roll, preferences = Roll(assignment, leavers=True), Preferences.of(request)
    context = {
        "assignment": assignment,
        "students": len(results),
        "confirmed": len(confirmed),
        "names": {key: preferences.name(key, name) for key, name in roll.names.items()},
        "preferences": preferences,
        "cautions": cautions(assignment, results),
        "unread_files": unread_files_of_nobody(assignment),
        "unreleased": sum(r.marking.to_release for r in results if r.marking),
        "other_sections": [
            (section, sum(bool(r.marking) for r in theirs), len(theirs), cautions(section, theirs))
            for section in sections_of(request.user, assignment)
            if section != assignment
            for theirs in [grades.results(section)]
        ],
        "fits": fits,
        "table_version": request.POST.get("version", grades.table_version(assignment)),
        "scale": grades.overall_scale(assignment.version.rubric),
        "points": request.POST.get("points", f"{assignment.points_possible:g}"),
        "table": [
            {
                "score": f"{score:g}",
                "field": _field(score),
                "typed": request.POST.get(_field(score), saved.get(score, "")),
                "grade": f"{grades.rounded(grades.grade(assignment, score)):g}" if fits else "",
            }
            for score in reversed(grades.table_scores(assignment))
        ],
        "without_canvas_id": sum(
            not (roll.canvas_id(s.pk) or s.sis_id or s.username) for s in confirmed
        ),
        "without_moodle_id": sum(not roll.moodle_number(student.pk) for student in confirmed),
        "unprintable": [preferences.name(s.pk, s.name) for s in confirmed if not printable(s.name)],
    }
    return render(request, "intake/hand_back.html", context | more, status=status)


def _field(score: float) -> str:
    return f"grade-{score:g}"


def _name(assignment: Assignment, ending: str, sections: Sized = ()) -> str:
    whose = f"{len(sections)} sections" if len(sections) > 1 else assignment.classroom
    return f"{whose} - {assignment.title} - {ending}"


@for_teachers
@_with_assignment
def grades_csv(request: SignedIn, assignment: Assignment) -> HttpResponse:
    sections = chosen_sections(request, assignment)
    data = cells.to_csv(gradebooks.section_rows(sections))
    return attachment(data, _name(assignment, "grades.csv", sections), _CSV)


@for_teachers
@_with_assignment
def grades_xlsx(request: SignedIn, assignment: Assignment) -> HttpResponse:
    sections = chosen_sections(request, assignment)
    data = cells.to_xlsx(gradebooks.section_rows(sections), "Grades")
    return attachment(data, _name(assignment, "grades.xlsx", sections), _XLSX)


@for_teachers
@_with_assignment
def canvas(request: SignedIn, assignment: Assignment) -> HttpResponse:
    points, number = typed_number(request.GET.get("points") or "0"), request.GET.get("number", "")
    data = cells.to_csv(canvas_rows(assignment, points, number.strip()))
    return attachment(data, _name(assignment, "Canvas.csv"), _CSV)


@for_teachers
@require_POST
@_with_assignment
def moodle(request: SignedIn, assignment: Assignment) -> HttpResponse:
    if not (files := request.FILES.getlist("worksheet")):
        raise Refused("Choose the worksheet that you downloaded from Moodle.")
    filled = fill_worksheet(assignment=assignment, data=files[0].read(MAX_WORKSHEET_BYTES + 1))
    # The teacher goes on past the gaps that they were shown, not those of some other worksheet.
    gaps = [str(result.student.pk) for result in filled.left_out]
    gaps += [] if filled.has_comments else ["comments"]
    if not set(gaps) <= set(request.POST.getlist("anyway")):
        return _tab(request, assignment, filled=filled, gaps=gaps)
    keep_worksheet_numbers(assignment=assignment, numbers=filled.numbers)
    return attachment(filled.data, _name(assignment, "Moodle.csv"), _CSV)


@for_teachers
@_with_assignment
def feedback_pdf(request: SignedIn, assignment: Assignment) -> HttpResponseBase:
    sections = chosen_sections(request, assignment)
    pdf = ClassPdf(assignment, request.GET.get("paper", "a4"), "two-sided" in request.GET, sections)
    name = _name(assignment, "feedback.pdf", sections)
    return attachment_in_steps(request, pdf, pdf.join, name, "application/pdf")


@for_teachers
@_with_assignment
def feedback_zip(request: SignedIn, assignment: Assignment) -> HttpResponseBase:
    files = FeedbackZip(assignment, request.GET.get("paper", "a4"))
    name = _name(assignment, "feedback.zip")
    return attachment_in_steps(request, files, files.join, name, "application/zip")


_TAB = "assignments/<int:assignment_id>/hand-back/"

urlpatterns = [
    path(_TAB, hand_back, name="hand-back"),
    path(_TAB + "grades.csv", grades_csv, name="grades-csv"),
    path(_TAB + "grades.xlsx", grades_xlsx, name="grades-xlsx"),
    path(_TAB + "canvas.csv", canvas, name="grades-canvas"),
    path(_TAB + "moodle.csv", moodle, name="grades-moodle"),
    path(_TAB + "feedback.pdf", feedback_pdf, name="feedback-pdf"),
    path(_TAB + "feedback.zip", feedback_zip, name="feedback-zip"),
]
