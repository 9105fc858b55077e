"""What the workspace's scripts post. Replies carry the parts of the page that may have changed."""

import json

import msgspec
from django.contrib import messages
from django.http import HttpResponse, JsonResponse, RawPostDataException
from django.template.loader import render_to_string
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, for_teachers
from accounts.errors import Refused
from accounts.versions import Conflict
from assignments.access import get_submission
from assignments.models import Submission
from grading.review.preferences import Preferences
from grading.review.state import marking_of
from grading.review.workspace.navigation import QUEUE, Route, Walk
from grading.review.workspace.page import review_context
from grading.review.workspace.saved_comments import forget_comment, keep_comment
from grading.review.workspace.saving import Saving, save, would_replace

_NEW_PROMPT = (
    "This assignment has moved to a new version of its prompt. "
    "Your comments are saved. Check the scores and requirements again."
)
_OTHER_DRAFT = "Confirmed, but another draft counts, so this score is not in the table or exports."


@for_teachers
@require_POST
def save_review(request: SignedIn, submission_id: int) -> HttpResponse:
    submission = get_submission(request.user, submission_id)
    try:
        # Not msgspec's decoder, which refuses the half of an emoji that a browser can send.
        saving = msgspec.convert(json.loads(request.body), Saving, strict=False)
    except (ValueError, RecursionError, RawPostDataException, msgspec.ValidationError) as error:
        return JsonResponse({"error": f"That change could not be read: {error}"}, status=400)
    try:
        marking = save(submission=submission, by=request.user, saving=saving)
    except Conflict as conflict:
        now = marking_of(submission)
        reply = {"version": now.version, "replaced": would_replace(saving, now)}
        return JsonResponse({"error": str(conflict), **reply}, status=409)
    except Refused as refusal:
        return JsonResponse({"error": str(refusal)}, status=400)
    route = Route.of(request)
    if saving.is_outdated(marking):
        messages.warning(request, _NEW_PROMPT)
        return JsonResponse({"version": marking.version, "next": route.to(submission.pk)})
    if saving.confirm:
        onward = _onward(request, marking.submission, route)
        return JsonResponse({"version": marking.version, "next": onward})
    marking = marking_of(submission)  # its status and suggestions may have moved
    context = review_context(marking, Preferences.of(request), request.user)
    html = render_to_string("review/regions.html", context)
    revision = marking.submission.revision_id
    return JsonResponse({"version": marking.version, "revision": revision, "html": html})


def _onward(request: SignedIn, submission: Submission, route: Route) -> str:
    if not submission.counts:  # perhaps only since the page was opened
        messages.warning(request, _OTHER_DRAFT)
        return route.to(submission.pk)
    if onward := Walk(request.user, submission, route, Preferences.of(request)).onward():
        return onward
    among = "in this list " if route.table else ""
    messages.success(request, f"Confirmed. That was the last essay {among}waiting for review.")
    if route.name == QUEUE:
        return reverse("home")
    return route.table or reverse("assignment", args=[submission.assignment_id])


@for_teachers
@require_POST
def saved_comments(request: SignedIn) -> HttpResponse:
    act = forget_comment if "forget" in request.POST else keep_comment
    try:
        act(teacher=request.user, text=request.POST.get("text", ""))
    except Refused as refusal:
        return JsonResponse({"error": str(refusal)}, status=400)
    context = {"saved_comments": request.user.saved_comments.all()}
    return JsonResponse({"html": render_to_string("review/saved_comment_list.html", context)})


urlpatterns = [
    path("submissions/<int:submission_id>/save/", save_review, name="review-save"),
    path("saved-comments/", saved_comments, name="saved-comments"),
]
