from django.http import HttpResponse
from django.urls import path

from accounts.access import SignedIn, for_teachers


@for_teachers
def page(request: SignedIn, **ids: int) -> HttpResponse:
    return HttpResponse(status=501)


urlpatterns = [
    path("prompts/new/", page, name="prompt-new"),
]
