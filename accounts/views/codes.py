"""Making sign-in codes, and the sheet of slips to print."""

from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse

from accounts.access import SignedIn, for_teachers, get_classroom, get_student
from accounts.addresses import only_this_computer, public_url
from accounts.codes import issue_code
from accounts.locks import lock_students
from accounts.models import Classroom, Student
from accounts.tokens import digest


@for_teachers
def class_codes(request: SignedIn, classroom_id: int) -> HttpResponse:
    classroom = get_classroom(request.user, classroom_id)
    return _codes(request, classroom, classroom.students.all())


@for_teachers
def student_code(request: SignedIn, student_id: int) -> HttpResponse:
    student = get_student(request.user, student_id)
    return _codes(request, student.classroom, Student.objects.filter(pk=student.pk))


def _codes(request: SignedIn, classroom: Classroom, students: QuerySet[Student]) -> HttpResponse:
    url = public_url(request, reverse("student-sign-in"))
    context = {"classroom": classroom, "url": url, "local": only_this_computer(url)}
    if request.method != "POST":
        without = sum(student.code_digest is None for student in students)
        offer = {"students": students, "without": without, "state": _state(list(students))}
        return render(request, "classes/codes.html", {**context, **offer})
    with transaction.atomic():
        lock_students(students)
        chosen = list(students.all())
        # Reloading the sheet would otherwise replace the codes that were just printed.
        if request.POST.get("state") != _state(chosen):
            messages.warning(request, "No new codes were made. The latest ones still work.")
            return redirect(request.path)
        if request.POST.get("for") != "all":
            chosen = [student for student in chosen if student.code_digest is None]
        slips = [(student, issue_code(student=student)) for student in chosen]
    return render(request, "classes/code_sheet.html", {**context, "slips": slips})


def _state(students: list[Student]) -> str:
    return digest(" ".join(student.code_digest or "" for student in students))


urlpatterns = [
    path("classes/<int:classroom_id>/codes/", class_codes, name="class-codes"),
    path("students/<int:student_id>/code/", student_code, name="student-code"),
]
