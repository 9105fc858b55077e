"""What a student's ticks and replies are posted to."""

from django.http import HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, for_students
from accounts.errors import Refused
from accounts.versions import Conflict
from grading.portal import responding
from grading.portal.views.my_work import get_draft, get_standing


@for_students
@require_POST
def my_tick(request: SignedIn, submission_id: int) -> HttpResponse:
    submission = get_draft(request, submission_id)
    try:
        responding.tick(
            submission=submission,
            standing=get_standing(request, submission.assignment_id),
            key=request.POST.get("key", ""),
            done="done" in request.POST,
        )
    except Refused as refusal:
        return JsonResponse({"error": str(refusal)}, status=422)
    return JsonResponse({})


@for_students
@require_POST
def my_reply(request: SignedIn, submission_id: int) -> HttpResponse:
    submission = get_draft(request, submission_id)
    try:
        version = responding.reply(
            submission=submission,
            standing=get_standing(request, submission.assignment_id),
            key=request.POST.get("key", ""),
            text=request.POST.get("text", ""),
            version=request.POST.get("version", ""),
        )
    except Conflict as conflict:
        return JsonResponse({"error": str(conflict), "version": conflict.version}, status=409)
    except Refused as refusal:
        return JsonResponse({"error": str(refusal)}, status=422)
    return JsonResponse({"version": version})


urlpatterns = [
    path("my/drafts/<int:submission_id>/tick/", my_tick, name="my-tick"),
    path("my/drafts/<int:submission_id>/reply/", my_reply, name="my-reply"),
]
