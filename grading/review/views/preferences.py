"""Hiding names or suggestions, and turning the single-key shortcuts off."""

from dataclasses import asdict

from django.http import HttpResponse
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, for_teachers
from grading.review.preferences import Preferences
from grading.web.returning import go_back


@for_teachers
@require_POST
def set_preferences(request: SignedIn) -> HttpResponse:
    present = asdict(Preferences.of(request))
    sent = {name: request.POST[name] == "on" for name in present if name in request.POST}
    response = go_back(request, "home")
    Preferences(**present | sent).store(response, secure=request.is_secure())
    return response


urlpatterns = [path("preferences/", set_preferences, name="preferences")]
