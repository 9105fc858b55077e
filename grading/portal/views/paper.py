"""The pictures of an essay on paper, and the page where its student types it out."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from accounts.access import SignedIn, classrooms_of, for_students, for_users
from accounts.errors import Refused
from assignments.files import read_file
from grading.models import Page
from grading.portal.drafts import draft_of
from grading.portal.transcribing import may_transcribe, transcribe
from grading.portal.views.my_work import frame, get_draft, get_standing
from grading.submissions.pages import pages_for


@for_users
def page_picture(request: SignedIn, page_id: int) -> HttpResponse:
    if request.user.is_teacher:
        # A student's history shows their earlier essays to the teacher of their present class.
        earlier = Page.objects.filter(
            submission__student__classroom__in=classrooms_of(request.user)
        )
        page = get_object_or_404(pages_for(request.user) | earlier, pk=page_id)
    else:
        page = get_object_or_404(Page, pk=page_id)
        draft = draft_of(get_draft(request, page.submission_id or 0))
        if page.pk not in [shown.id for shown in draft.feedback.pages]:
            raise Http404
    return HttpResponse(read_file(page.picture), content_type="image/jpeg")


@for_students
def my_text(request: SignedIn, submission_id: int) -> HttpResponse:
    submission, status = get_draft(request, submission_id), 200
    standing = get_standing(request, submission.assignment_id)
    if request.method == "POST":
        try:
            text, version = request.POST.get("text", ""), request.POST.get("version", "")
            transcribe(
                submission=submission,
                standing=standing,
                by=request.user,
                text=text,
                version=version,
            )
            return redirect("my-draft", submission.pk)
        except Refused as refusal:
            messages.error(request, str(refusal))
            status = 400
    elif not may_transcribe(submission, standing):
        return redirect("my-draft", submission.pk)
    context = {
        **frame(standing),
        "draft": draft_of(submission),
        "text": request.POST.get("text", "") if status == 400 else submission.text,
        "version": submission.revision_id or 0,
        "read_by_machine": submission.revision and submission.revision.ocr,
    }
    return render(request, "my_work/transcribe.html", context, status=status)


urlpatterns = [
    path("pages/<int:page_id>/", page_picture, name="page-picture"),
    path("my/drafts/<int:submission_id>/text/", my_text, name="my-text"),
]
