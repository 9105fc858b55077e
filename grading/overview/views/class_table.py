"""An assignment's table of students."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from accounts.access import SignedIn, for_teachers
from assignments.access import get_assignment
from grading.models import Job
from grading.overview.filters import ANCHORS, TableFilter
from grading.overview.rows import ROWS_A_PAGE, anchor_rows, student_rows
from grading.review.checks import open_checks
from grading.review.preferences import Preferences
from grading.review.revision import with_new_replies


@for_teachers
def class_table(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    preferences = Preferences.of(request)
    filters = TableFilter(request.GET, assignment.version)
    anchors = filters.cleaned_data.get("status") == ANCHORS
    # Asked before the rows are read, so that the last results are never missed.
    busy = assignment.jobs.exclude(state=Job.State.FAILED).exclude(kind="train").exists()
    everyone = student_rows(assignment, preferences)
    rows = filters.apply(anchor_rows(assignment, preferences) if anchors else everyone)
    page = Paginator(rows, ROWS_A_PAGE).get_page(request.GET.get("page"))
    handed_in = [row.marking for row in everyone if row.marking]
    by_name = sorted(everyone, key=lambda row: row.order)
    context = {
        "assignment": assignment,
        "version": assignment.version,
        "preferences": preferences,
        "filters": filters,
        "page": page,
        "rows": page.object_list,
        "busy": busy,
        "students": len(everyone),
        "handed_in": len(handed_in),
        "confirmed": sum(marking.confirmed for marking in handed_in),
        "released": sum(row.sees_a_score for row in everyone),
        "to_release": sum(marking.to_release for marking in handed_in),
        "offers": " ".join(marking.offer for marking in handed_in if marking.to_release),
        "checks": len(open_checks(handed_in)),
        "checks_in_release": len(open_checks(m for m in handed_in if m.to_release)),
        "replied": {draft.pk: preferences.author(draft) for draft in with_new_replies(assignment)},
        "to_review": [row.marking for row in by_name if row.marking and row.marking.to_review],
        "score_first": [row.marking for row in by_name if row.score_first],
        "anchors": assignment.submissions.filter(student=None).count(),
    }
    return render(request, "marking/table.html", context)


urlpatterns = [path("assignments/<int:assignment_id>/", class_table, name="assignment")]
