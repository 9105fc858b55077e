from django.http import HttpResponse
from django.urls import path

from accounts.access import SignedIn, for_teachers


@for_teachers
def page(request: SignedIn, **ids: int) -> HttpResponse:
    return HttpResponse(status=501)


urlpatterns = [
    path("classes/<int:classroom_id>/assign/", page, name="assign"),
    path("assignments/<int:assignment_id>/settings/", page, name="assignment-settings"),
]
