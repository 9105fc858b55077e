"""A teacher refreshes a roster from the LMS, and says who is who."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, for_teachers, get_classroom
from accounts.errors import Refused
from lti import rosters
from lti.models import Course


@for_teachers
def link_students(request: SignedIn, classroom_id: int) -> HttpResponse:
    course = _course(request, classroom_id)
    newcomers, students = list(course.newcomers.all()), list(rosters.unlinked(course))
    if request.method == "POST":
        choices = {"new": None, **{str(student.pk): student for student in students}}
        for newcomer in newcomers:
            choice = request.POST.get(f"newcomer-{newcomer.pk}")  # None if they came since
            choice = "new" if choice == "" and "add_the_rest" in request.POST else choice
            if choice in choices:
                try:
                    rosters.settle(newcomer=newcomer, student=choices[choice])
                except Refused as refusal:
                    messages.error(request, f"{newcomer} was not linked. {refusal}")
        return redirect("lti-roster" if course.newcomers.exists() else "roster", classroom_id)
    suggested = [rosters.suggestion(newcomer, students) for newcomer in newcomers]
    context = {
        "classroom": course.classroom,
        "students": students,
        "rows": [
            (newcomer, student if suggested.count(student) == 1 else None)
            for newcomer, student in zip(newcomers, suggested, strict=True)
        ],
    }
    return render(request, "lti/link_students.html", context)


@for_teachers
@require_POST
def refresh(request: SignedIn, classroom_id: int) -> HttpResponse:
    course = _course(request, classroom_id)
    if refresh_and_report(request, course) == rosters.Changes(0, 0):
        messages.success(request, f"The class list was read from {course.platform}.")
    return redirect("lti-roster" if course.newcomers.exists() else "roster", classroom_id)


def refresh_and_report(request: SignedIn, course: Course) -> rosters.Changes | None:
    try:
        changes = rosters.refresh(course)
    except Refused as refusal:
        messages.error(request, f"The class list was not changed. {refusal}")
        return None
    if count := changes.joined:
        messages.success(request, f"{count} student{pluralize(count)} came from {course.platform}.")
    if count := changes.left:
        left = f"{count} student{pluralize(count, ' has,s have')} left the course"
        messages.info(request, f"{left}. Any work of theirs is kept.")
    return changes


def _course(request: SignedIn, classroom_id: int) -> Course:
    return get_object_or_404(Course, classroom=get_classroom(request.user, classroom_id))


urlpatterns = [
    path("classes/<int:classroom_id>/lms/", link_students, name="lti-roster"),
    path("classes/<int:classroom_id>/lms/refresh/", refresh, name="lti-roster-refresh"),
]
