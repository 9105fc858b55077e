"""A class: its assignments, and how each student stands in each."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from accounts.access import SignedIn, for_teachers, get_classroom
from grading.overview.counts import tallies
from grading.overview.grid import grid
from grading.overview.rows import ROWS_A_PAGE

ASSIGNMENTS_A_PAGE = 6


@for_teachers
def classroom_page(request: SignedIn, classroom_id: int) -> HttpResponse:
    classroom = get_classroom(request.user, classroom_id)
    every = classroom.assignments.prefetch_related("version__criteria")
    page = Paginator(every, ASSIGNMENTS_A_PAGE).get_page(request.GET.get("page"))
    assignments = list(page)
    roster = list(classroom.students.all())
    students = Paginator(roster, ROWS_A_PAGE).get_page(request.GET.get("rows"))
    context = {
        "classroom": classroom,
        "page": page,
        "tallies": tallies(assignments),
        "students": students,
        "grid": grid(list(students), assignments),
    }
    return render(request, "marking/class.html", context)


urlpatterns = [path("classes/<int:classroom_id>/", classroom_page, name="class")]
