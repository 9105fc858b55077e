from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from accounts.access import SignedIn, for_teachers


@for_teachers
def page(request: SignedIn, **ids: int) -> HttpResponse:
    return render(request, "base.html")


urlpatterns = [
    path("classes/<int:classroom_id>/", page, name="class"),
]
