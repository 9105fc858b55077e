"""Who changed and released which score."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from accounts.access import SignedIn, for_teachers
from assignments.access import get_assignment
from documents.identity.names import name_order
from grading.models import Event
from grading.review.preferences import Preferences


@for_teachers
def history(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    preferences = Preferences.of(request)
    events = Event.objects.filter(submission__assignment=assignment)
    lines = [
        (preferences.author(event.submission), event)
        for event in events.select_related("submission__student", "by")
    ]
    lines.sort(key=lambda line: (name_order(line[0]), line[1].submission.student_id or 0))
    return render(request, "marking/history.html", {"assignment": assignment, "lines": lines})


urlpatterns = [path("assignments/<int:assignment_id>/history/", history, name="history")]
