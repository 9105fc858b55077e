"""The switches for language marks, and for the level that feedback is worded at."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, for_teachers, get_classroom, get_student
from accounts.models import Classroom
from accounts.refusals import refusal_as_message
from assignments.access import get_assignment
from assignments.models import Assignment
from grading.setup.language_marks import set_for_assignment, set_for_student
from grading.setup.wording import set_level

_RELEASED = "Feedback that is already released changes when you release it again."


@for_teachers
@require_POST
def for_assignment(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    if (showing := request.POST.get("showing", "")) in Assignment.LanguageMarks.values:
        with refusal_as_message(request):
            seen = request.POST.get("seen")
            set_for_assignment(assignment=assignment, showing=showing, by=request.user, seen=seen)
            messages.success(request, f"Saved. {_RELEASED}")
    return redirect("assignment-settings", assignment_id)


@for_teachers
@require_POST
def for_student(request: SignedIn, student_id: int) -> HttpResponse:
    student = get_student(request.user, student_id)
    if (wanted := request.POST.get("turn")) in ("on", "off"):
        set_for_student(student=student, on=wanted == "on")
        messages.success(request, f"Language marks are {wanted} for {student}. {_RELEASED}")
    return redirect("student", student_id)


@for_teachers
@require_POST
def for_class(request: SignedIn, classroom_id: int) -> HttpResponse:
    classroom = get_classroom(request.user, classroom_id)
    if (level := request.POST.get("level", "")) in Classroom.Level.values:
        set_level(classroom=classroom, level=level)
        messages.success(request, f"Saved. {_RELEASED}")
    return redirect("class-settings", classroom_id)


urlpatterns = [
    path("classes/<int:classroom_id>/level/", for_class, name="class-level"),
    path("assignments/<int:assignment_id>/language/", for_assignment, name="assignment-language"),
    path("students/<int:student_id>/language/", for_student, name="student-language"),
]
