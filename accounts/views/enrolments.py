"""A teacher says whether two enrolments are one person."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, classrooms_of, for_teachers, get_student
from accounts.enrolments import join, look_alikes, person_of, separate
from accounts.errors import Refused
from accounts.refusals import refusal_as_message


@for_teachers
@require_POST
def join_students(request: SignedIn, student_id: int) -> HttpResponse:
    student = get_student(request.user, student_id)
    offered = {str(one.pk): one for one in look_alikes(student, classrooms_of(request.user))}
    with refusal_as_message(request):
        if (other := offered.get(request.POST.get("other", ""))) is None:
            raise Refused("That student can no longer be joined with this one.")
        with transaction.atomic():
            join(student=other, person=person_of(student))
        messages.success(request, f"{student} now finds the work of both classes in one place.")
    return redirect("student", student_id)


@for_teachers
@require_POST
def separate_student(request: SignedIn, student_id: int) -> HttpResponse:
    student = get_student(request.user, student_id)
    separate(student=student)
    messages.success(request, f"{student} is now connected to no other class or account.")
    return redirect("student", student_id)


urlpatterns = [
    path("students/<int:student_id>/join/", join_students, name="student-join"),
    path("students/<int:student_id>/separate/", separate_student, name="student-separate"),
]
