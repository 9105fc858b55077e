from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from accounts.access import SignedIn, for_teachers


@for_teachers
def page(request: SignedIn, student_id: int) -> HttpResponse:
    return render(request, "base.html")


urlpatterns = [
    path("students/<int:student_id>/export/", page, name="student-export"),
    path("students/<int:student_id>/erase/", page, name="student-erase"),
]
