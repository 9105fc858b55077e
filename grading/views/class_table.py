from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from accounts.access import SignedIn, for_teachers


@for_teachers
def page(request: SignedIn, **ids: int) -> HttpResponse:
    return render(request, "base.html")


urlpatterns = [
    path("assignments/<int:assignment_id>/", page, name="assignment"),
]
