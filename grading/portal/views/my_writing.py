"""A student's editor: typing with autosave, or uploading a file."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, for_students
from accounts.errors import Refused
from accounts.versions import Conflict
from documents.errors import Unreadable
from documents.limits import MAX_OCR_PAGES, check_file_size
from grading.portal import writing
from grading.portal.drafts import draft_of, visible_submissions
from grading.portal.overview import Standing
from grading.portal.responding import threads, ticked
from grading.portal.views.my_work import frame, get_standing


class TurnForm(forms.Form):
    used = forms.IntegerField()


@for_students
def my_writing(request: SignedIn, assignment_id: int) -> HttpResponse:
    standing = get_standing(request, assignment_id)
    assignment, student = standing.assignment, standing.student
    if request.method != "POST":
        if not standing.drafts_left:
            return redirect("my-assignment", assignment_id)
        return _editor(request, standing, *writing.text_to_open(assignment, student))
    text, version = request.POST.get("text", ""), request.POST.get("version", "")
    try:
        if "save" in request.POST:
            writing.save_working_draft(
                assignment=assignment, student=student, text=text, version=version
            )
            messages.success(request, "Saved. You have not handed it in yet.")
            return redirect("my-writing", assignment_id)
        draft = writing.hand_in_text(
            assignment=assignment, student=student, text=text, used=_used(request), version=version
        )
    except writing.SentTwice:
        return redirect("my-assignment", assignment_id)
    except Refused as refusal:
        kept, earlier = writing.text_to_open(assignment, student)
        changed = text.splitlines() != kept.splitlines()  # only then may autosave replace anything
        unseen = changed and version != writing.draft_version(assignment, student)
        messages.error(request, str(refusal))
        return _editor(
            request, standing, text, earlier, unsaved=changed, other=kept if unseen else ""
        )
    return redirect("my-draft", draft.pk)


@for_students
@require_POST
def my_autosave(request: SignedIn, assignment_id: int) -> HttpResponse:
    standing, text = get_standing(request, assignment_id), request.POST.get("text")
    assignment, student = standing.assignment, standing.student
    try:
        if text is None or not assignment.student_drafts:
            raise Refused("This task does not take drafts.")
        version = writing.save_working_draft(
            assignment=assignment,
            student=student,
            text=text,
            version=request.POST.get("version", ""),
        )
    except Conflict as conflict:
        other = "\n\n".join(filter(None, writing.text_to_open(assignment, student)))
        return JsonResponse({"version": conflict.version, "other": other}, status=409)
    except Refused as refusal:
        return JsonResponse({"error": str(refusal)}, status=422)
    return JsonResponse({"version": version})


@for_students
@require_POST
def my_upload(request: SignedIn, assignment_id: int) -> HttpResponse:
    standing, files = get_standing(request, assignment_id), request.FILES.getlist("file")
    try:
        if not files:
            raise Refused("Choose a file first.")
        for file in files:
            check_file_size(file.size or 0)
        writing.hand_in_files(
            assignment=standing.assignment,
            student=standing.student,
            by=request.user,
            files=[(file.name or "", file.read()) for file in files[: MAX_OCR_PAGES + 1]],
            used=_used(request),
        )
    except writing.SentTwice as refusal:
        messages.info(request, str(refusal))
    except (Refused, Unreadable) as refusal:
        messages.error(request, str(refusal))
        return redirect("my-writing", assignment_id)
    return redirect("my-assignment", assignment_id)


def _used(request: SignedIn) -> int:
    form = TurnForm(request.POST)
    if not form.is_valid():
        raise Refused("This page is out of date. Try again.")
    return int(form.cleaned_data["used"])


def _editor(
    request: SignedIn,
    standing: Standing,
    text: str,
    earlier: str = "",
    *,
    unsaved: bool = False,
    other: str = "",
) -> HttpResponse:
    """Draws the editor. `other` is saved writing to be seen before `text` replaces it."""
    drafts = visible_submissions(standing.student).filter(assignment=standing.assignment)
    latest, marked = (
        draft_of(found) if found else None
        for found in (drafts.last(), drafts.filter(release__isnull=False).last())
    )
    context = {
        "text": text,
        "earlier": earlier,
        "unsaved": unsaved,
        "other": other,
        "version": writing.draft_version(standing.assignment, standing.student),
        "latest": latest,
        "ticked": latest and ticked(latest, standing),
        "marked": marked,
        "threads": marked and threads(marked, standing),
    }
    return render(request, "my_work/write.html", {**frame(standing), **context})


urlpatterns = [
    path("my/<int:assignment_id>/write/", my_writing, name="my-writing"),
    path("my/<int:assignment_id>/autosave/", my_autosave, name="my-autosave"),
    path("my/<int:assignment_id>/upload/", my_upload, name="my-upload"),
]
