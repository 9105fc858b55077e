"""A student's scores across their assignments."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from accounts.access import SignedIn, for_students
from accounts.sign_in import open_enrolments
from grading.portal.score_history import charts


@for_students
def my_progress(request: SignedIn) -> HttpResponse:
    return render(request, "my_work/progress.html", {"charts": charts(open_enrolments(request))})


urlpatterns = [path("my/progress/", my_progress, name="my-progress")]
