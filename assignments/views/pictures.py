"""Serves a prompt's pictures."""

from uuid import UUID

from django.http import Http404, HttpResponse
from django.urls import path

from accounts.access import SignedIn, for_users
from assignments.files import read_file
from assignments.pictures import picture_file


@for_users
def prompt_picture(request: SignedIn, picture_key: UUID) -> HttpResponse:
    if not (file := picture_file(picture_key, request.user)):
        raise Http404
    return HttpResponse(read_file(file), content_type="image/jpeg")


urlpatterns = [path("pictures/<uuid:picture_key>/", prompt_picture, name="prompt-picture")]
