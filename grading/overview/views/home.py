"""The home page, and the way into the marking queue."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from accounts.access import SignedIn, classrooms_of, for_teachers, for_users
from assignments.access import current_assignments, prompts_for
from grading.models import Job
from grading.overview.counts import tallies
from grading.review.preferences import Preferences
from grading.review.workspace.navigation import start_of_queue


@for_users
def home(request: SignedIn) -> HttpResponse:
    if request.user.is_student:
        return redirect("my-work")
    assignments = current_assignments(request.user)
    arriving = Job.objects.filter(assignment__in=assignments, kind__in=["read", "assess"])
    busy = arriving.exclude(state=Job.State.FAILED).exists()
    every = tallies(assignments.select_related("classroom"))
    context = {
        "busy": busy,
        "tallies": [tally for tally in every if tally.needs_attention],
        "totals": {
            name: sum(getattr(tally, name) for tally in every)
            for name in ("to_review", "flagged", "failed", "unsettled", "to_release")
        },
        "classrooms": list(classrooms_of(request.user).filter(archived=False)),
        "first_run": not busy and not any(tally.handed_in or tally.unsettled for tally in every),
        "has_prompt": prompts_for(request.user).exists(),
        "newest": every[0].assignment if every else None,
    }
    return render(request, "marking/home.html", context)


@for_teachers
def marking_queue(request: SignedIn) -> HttpResponse:
    if start := start_of_queue(request.user, Preferences.of(request)):
        return redirect(start)
    messages.info(request, "There is nothing to review just now.")
    return redirect("home")


urlpatterns = [
    path("", home, name="home"),
    path("queue/", marking_queue, name="marking-queue"),
]
