"""An assignment's table of students, for one class or all its sections."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse

from accounts.access import SignedIn, for_teachers
from assignments.access import get_assignment, get_submission
from assignments.models import Assignment, Submission
from grading.models import Job
from grading.overview.filters import ANCHORS, TableFilter
from grading.overview.rows import ROWS_A_PAGE, Row, anchor_rows, student_rows
from grading.review.checks import open_checks
from grading.review.preferences import Preferences
from grading.review.revision import with_new_replies
from grading.review.taking_back import release_versions
from grading.review.workspace.navigation import Route
from grading.web.sections import chosen_sections


@for_teachers
def class_table(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    sections = chosen_sections(request, assignment)
    filters = TableFilter(request.GET, assignment.version)
    # Asked before the rows are read, so that the last results are never missed.
    jobs = Job.objects.filter(assignment__in=sections)
    busy = jobs.exclude(state=Job.State.FAILED).exclude(kind="train").exists()
    essays = Submission.objects.filter(assignment__in=sections)
    releases = release_versions(essays)  # before the rows, so that it names none that they lack
    everyone, rows = _rows(request, sections, filters)
    page = Paginator(rows, ROWS_A_PAGE).get_page(request.GET.get("page"))
    handed_in = [row.marking for row in everyone if row.marking]
    ready = [marking for marking in handed_in if marking.to_release and not marking.held_back]
    combined, preferences = len(sections) > 1, Preferences.of(request)
    replied = (draft for section in sections for draft in with_new_replies(section))
    context = {
        "assignment": assignment,
        "sections": sections,
        "combined": combined,
        "version": assignment.version,
        "preferences": preferences,
        "filters": filters,
        "own_list": combined or filters.narrows or filters.order != "name",
        "page": page,
        "rows": page.object_list,
        "scorers": sorted({scorer for row in page for scorer in row.scorers}),
        "busy": busy,
        "students": len(everyone),
        "handed_in": len(handed_in),
        "confirmed": sum(marking.confirmed for marking in handed_in),
        "released": sum(row.sees_a_score for row in everyone),
        "to_release": len(ready),
        "held_back": sum(marking.to_release for marking in handed_in) - len(ready),
        "offers": " ".join(marking.offer for marking in ready),
        "releases": " ".join(releases.values()),
        "checks": len(open_checks(handed_in)),
        "checks_in_release": len(open_checks(ready)),
        "replied": {draft.pk: preferences.author(draft) for draft in replied},
        "to_review": [row.marking for row in rows if row.marking and row.marking.to_review],
        "score_first": [row.marking for row in rows if row.score_first],
        "anchors": essays.filter(student=None).count(),
    }
    return render(request, "marking/table.html", context)


@for_teachers
def open_from_table(request: SignedIn, assignment_id: int, submission_id: int) -> HttpResponse:
    """Opens an essay so that Next follows the table's filters and order."""
    assignment = get_assignment(request.user, assignment_id)
    submission = get_submission(request.user, submission_id)
    filters = TableFilter(request.GET, assignment.version)
    _, rows = _rows(request, chosen_sections(request, assignment), filters)
    essays = [row.marking.submission.pk for row in rows if row.marking]
    table = reverse("assignment", args=[assignment.pk], query=request.GET)
    return redirect(Route.through(request, essays, table).to(submission.pk))


def _rows(
    request: SignedIn, sections: list[Assignment], filters: TableFilter
) -> tuple[list[Row], list[Row]]:
    """Every student's row, and the rows that the filters leave."""
    preferences = Preferences.of(request)
    listed = everyone = [row for one in sections for row in student_rows(one, preferences)]
    if filters.cleaned_data.get("status") == ANCHORS:
        listed = [row for one in sections for row in anchor_rows(one, preferences)]
    return everyone, filters.apply(listed)


_TABLE = "assignments/<int:assignment_id>/"
urlpatterns = [
    path(_TABLE, class_table, name="assignment"),
    path(_TABLE + "open/<int:submission_id>/", open_from_table, name="review-from-table"),
]
