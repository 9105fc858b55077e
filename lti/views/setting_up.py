"""What a teacher's launch may still need: a class for its course, an assignment for its link."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils import timezone

from accounts.access import SignedIn, for_teachers
from accounts.addresses import public_url
from accounts.locks import lock_classroom
from accounts.models import Classroom
from assignments.access import prompts_for
from assignments.models import Assignment, Prompt
from grading.setup.assigning import assign
from grading.setup.views.assigning import AssignForm
from lti import courses, launches
from lti.claims import Claims
from lti.models import Activity, Course, Launch
from lti.views.framing import refusals_shown
from lti.views.rosters import refresh_and_report

_ROSTER_LASTS = timedelta(hours=1)
_DRAFTS = 2  # an LMS's students hand in here, so none would leave them nothing to do


class OneOf(forms.Form):
    """A choice among the offered rows, or of none."""

    chosen: Any = forms.ModelChoiceField(None, required=False)

    def __init__(self, offered: Any, request: SignedIn) -> None:
        super().__init__(request.POST if "chosen" in request.POST else None)
        self.fields["chosen"].queryset = self.offered = offered  # type: ignore[attr-defined]


@for_teachers
@refusals_shown
def set_up(request: SignedIn, launch_id: int) -> HttpResponse:
    own = Launch.objects.filter(teacher=request.user, expires_at__gt=timezone.now())
    launch = get_object_or_404(own, pk=launch_id)
    claims = launches.claims_of(launch)
    if not courses.classes_without_a_course(request.user):  # so there is nothing to ask
        courses.create_course(launch.platform, claims, request.user)
    if (course := courses.find_course(launch.platform, claims)) is None:
        return _choose_class(request, launch, claims)
    course.classroom.teachers.add(request.user)
    if launch.reply:
        return _hand_back(request, launch)
    if claims.link and (activity := courses.find_activity(course, claims, request.user)):
        return _open(request, launch, activity)
    return _choose_assignment(request, launch, claims, course)


def _choose_class(request: SignedIn, launch: Launch, claims: Claims) -> HttpResponse:
    form = OneOf(courses.classes_without_a_course(request.user), request)
    if not form.is_valid():
        context = {"platform": launch.platform, "name": claims.course_name, "classes": form.offered}
        return render(request, "lti/choose_class.html", context)
    courses.create_course(launch.platform, claims, request.user, form.cleaned_data["chosen"])
    return redirect(request.path)


def _choose_assignment(
    request: SignedIn, launch: Launch, claims: Claims, course: Course
) -> HttpResponse:
    existing = OneOf(courses.unlinked_assignments(course), request)
    prompts = prompts_for(request.user).exclude(status=Prompt.Status.RETIRED)
    new = AssignForm(
        prompts.select_related("owner"),
        Classroom.objects.none(),  # a link belongs to one course
        request.POST if "prompt" in request.POST else None,
        initial={"prompt": request.GET.get("prompt"), "student_drafts": _DRAFTS},
    )
    assignment = existing.cleaned_data["chosen"] if existing.is_valid() else None
    if assignment or new.is_valid():
        with transaction.atomic():
            lock_classroom(course.classroom_id)
            if not Launch.objects.get(pk=launch.pk).reply:  # a second click waited at the lock
                assignment = assignment or assign(
                    classroom=course.classroom, by=request.user, **new.cleaned_data
                )
                _link(request, launch, claims, course, assignment)
        return redirect(request.path)
    context = {"course": course, "form": new, "any": prompts.exists(), "existing": existing.offered}
    return render(request, "lti/choose_assignment.html", context)


def _link(
    request: SignedIn, launch: Launch, claims: Claims, course: Course, assignment: Assignment
) -> None:
    activity = courses.activity_for(course, assignment)
    if claims.link:
        courses.attach(activity, claims)
    else:
        launch_url = public_url(request, reverse("lti-launch"))
        launch.reply = courses.reply_with(activity, claims, launch_url)
        launch.save(update_fields=["reply"])


def _hand_back(request: SignedIn, launch: Launch) -> HttpResponse:
    if launch.framed:  # the frame in the LMS's tab is waiting to send it
        return render(request, "lti/chosen.html", {"platform": launch.platform})
    return redirect("lti-reply", launch.reply_secret)


def _open(request: SignedIn, launch: Launch, activity: Activity) -> HttpResponse:
    launch.delete()
    course, read_at = activity.course, activity.course.roster_read_at
    if course.roster_url and (read_at is None or read_at < timezone.now() - _ROSTER_LASTS):
        refresh_and_report(request, course)
    if course.newcomers.exists():
        messages.info(
            request, f"Some students from {course.platform} need you to say who they are."
        )
        return redirect("lti-roster", course.classroom_id)
    return redirect("assignment", activity.assignment_id)


urlpatterns = [path("lti/set-up/<int:launch_id>/", set_up, name="lti-set-up")]
