"""One submission's text, file and drafts."""

import re
from pathlib import PurePosixPath

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse

from accounts.access import SignedIn, for_teachers
from accounts.errors import Refused
from accounts.versions import Conflict
from assignments.access import get_submission
from assignments.drafts import counted_version
from assignments.files import read_file
from assignments.models import StoredFile, Submission
from grading.intake.reassign import move_submission
from grading.intake.roster_match import Roll
from grading.review.preferences import Preferences
from grading.submissions import pages
from grading.submissions.services import (
    choose_draft,
    correct_text,
    delete_submission,
    draft_version,
)
from grading.web.downloads import attachment
from grading.web.returning import go_back

# By content, never by name. SVG is left out, since it can hold scripts.
_PICTURES = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    "image/bmp": rb"BM....\0\0\0\0",
    "image/avif": rb"....ftypavif",
}
_OTHER_COUNTS = "You have marked another draft of theirs, and that one still counts."


@for_teachers
def submission_text(request: SignedIn, submission_id: int) -> HttpResponse:
    submission, refusal = get_submission(request.user, submission_id), ""
    if request.method == "POST":
        try:
            return _act(request, submission)
        except Refused as error:
            submission, refusal = get_submission(request.user, submission_id), str(error)
    assignment = submission.assignment
    drafts = assignment.submissions.filter(student=submission.student_id, student__isnull=False)
    listed = list(drafts.order_by("number"))
    preferences = Preferences.of(request)
    context = {
        "assignment": assignment,
        "submission": submission,
        "text": request.POST.get("text", submission.text),
        "refusal": refusal,
        "version": draft_version(submission),
        "author": preferences.author(submission),
        "blind": preferences.hide_names,
        "files": pages.files_of(submission),
        "joinable": drafts.filter(pages__isnull=False).exclude(pk=submission.pk).distinct(),
        "drafts": listed,
        "counted": counted_version(listed),
        "others": [
            row for row in Roll(assignment).names.items() if row[0] != submission.student_id
        ],
    }
    return render(request, "intake/submission_text.html", context, status=400 if refusal else 200)


def _act(request: SignedIn, submission: Submission) -> HttpResponse:
    match request.POST.get("action"):
        case "correct":
            text, seen = request.POST.get("text", ""), request.POST.get("version", "")
            try:
                correct_text(submission=submission, by=request.user, text=text, version=seen)
            except Conflict as conflict:
                advice = "Look at it in another tab, then save again to replace it with this."
                raise Refused(f"Not saved. {conflict} {advice}") from conflict
            messages.success(request, "Text saved. Any change is graded again.")
        case "count":
            seen = request.POST.get("counted", "")
            choose_draft(submission=submission, by=request.user, version=seen)
            messages.success(request, f"Draft {submission.number} is the one that counts.")
            return go_back(request, "submission-text", submission.pk)
        case "move":
            students = {str(s.pk): s for s in submission.assignment.classroom.students.all()}
            if not (student := students.get(request.POST.get("student", ""))):
                raise Refused("Choose the student who wrote it.")
            earlier = Preferences.of(request).author(submission)
            seen = request.POST.get("version", "")
            copies = move_submission(
                submission=submission, student=student, by=request.user, version=seen
            )
            messages.success(request, f"Moved to {student}. It is not released.")
            for copy in copies:
                messages.warning(request, f"It had been released to {earlier}. {copy}")
            if not submission.counts:
                messages.warning(request, _OTHER_COUNTS)
        case "join":
            drafts = {str(d.pk): d for d in submission.assignment.submissions.only("pk")}
            if not (onto := drafts.get(request.POST.get("onto", ""))):
                raise Refused("That draft is no longer here.")
            seen = request.POST.get("version", "")
            pages.join_drafts(submission=submission, onto=onto, by=request.user, version=seen)
            messages.success(request, "The pages were added at the end of this draft.")
            return redirect("submission-text", onto.pk)
        case "turn" | "up" | "split" as action:
            return _rearrange(request, submission, action)
        case "delete":
            delete_submission(submission=submission, version=request.POST.get("version", ""))
            messages.success(request, "The essay was deleted.")
            return redirect("assignment", submission.assignment_id)
    return redirect("submission-text", submission.pk)


def _rearrange(request: SignedIn, submission: Submission, action: str) -> HttpResponse:
    own = {str(page.pk): page for page in submission.pages.all()}
    if not (page := own.get(request.POST.get("page", ""))):
        raise Refused("That page is no longer part of this essay.")
    seen = request.POST.get("version", "")
    if action == "split":
        apart = pages.split_off(page=page, by=request.user, version=seen)
        messages.success(request, "This is now a draft of its own. You can move it or delete it.")
        return redirect("submission-text", apart.pk)
    (pages.turn if action == "turn" else pages.move_up)(page=page, by=request.user, version=seen)
    return redirect(f"{reverse('submission-text', args=[submission.pk])}#page-{page.pk}")


@for_teachers
def page_original(request: SignedIn, page_id: int) -> HttpResponse:
    page = get_object_or_404(pages.pages_for(request.user), pk=page_id)
    name = page.original.name
    if Preferences.of(request).hide_names:
        name = f"Page {page.position + 1}{PurePosixPath(name).suffix}"
    return original_response(page.original, name)


@for_teachers
def original(request: SignedIn, submission_id: int) -> HttpResponse:
    submission = get_submission(request.user, submission_id)
    preferences, name = Preferences.of(request), submission.filename
    if preferences.hide_names:
        name = preferences.author(submission) + PurePosixPath(name).suffix
    return original_response(submission.original, name)


def original_response(file: StoredFile | None, name: str) -> HttpResponse:
    if file is None:
        raise Http404
    data = read_file(file)
    return attachment(data, name, picture_type(data) or "application/octet-stream")


def picture_type(data: bytes) -> str:
    """The media type of a picture that a browser can show, or nothing."""
    return next((kind for kind, start in _PICTURES.items() if re.match(start, data, re.S)), "")


urlpatterns = [
    path("submissions/<int:submission_id>/text/", submission_text, name="submission-text"),
    path("submissions/<int:submission_id>/original/", original, name="original"),
    path("pages/<int:page_id>/original/", page_original, name="page-original"),
]
