"""The upload page, an upload's report, and the progress of both."""

from collections import Counter
from typing import Any

import msgspec
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Case, Count, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, for_teachers
from accounts.errors import Refused
from accounts.refusals import refusal_as_message
from assignments.access import get_assignment
from documents import limits
from grading.intake import directions, matching, scores, uploads
from grading.intake.progress import intake_jobs
from grading.intake.roster_match import Roll
from grading.models import Upload, UploadItem
from grading.queue import claiming
from grading.review.preferences import Preferences
from grading.web.numbers import typed_number

Outcome = UploadItem.Outcome

_ITEMS_A_PAGE = 200


def sent_files(request: HttpRequest) -> list[tuple[str, Any]]:
    """The posted files with their paths, which are sent apart because Django drops folders."""
    files = request.FILES.getlist("files")
    try:
        paths = msgspec.json.decode(request.POST.get("paths", ""), type=list[str])
    except msgspec.DecodeError:
        paths = []
    if len(paths) != len(files):
        paths = [file.name or "" for file in files]
    return list(zip(paths, files, strict=True))


@for_teachers
def upload(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    anchors, refusal = request.GET.get("anchors") == "1", ""
    if request.method == "POST":
        try:
            accepted = uploads.accept_upload(
                assignment=assignment, by=request.user, files=sent_files(request), anchors=anchors
            )
            return redirect("upload-report", accepted.pk)
        except Refused as error:
            refusal = str(error)
    earlier = assignment.uploads.filter(student=None).annotate(count=Count("items"))
    context = {
        "assignment": assignment,
        "anchors": anchors,
        "refusal": refusal,
        "limits": limits.describe(),
        "most_bytes": limits.MAX_UPLOAD_BYTES,
        "most_files": uploads.MAX_FILES,
        "earlier": earlier.order_by("-id")[:20],
    }
    return render(request, "intake/upload.html", context, status=400 if refusal else 200)


@for_teachers
def report(request: SignedIn, upload_id: int) -> HttpResponse:
    upload = uploads.get_upload(request.user, upload_id)
    if request.method == "POST":
        with refusal_as_message(request):
            _answer(request, upload)
        return redirect("upload-report", upload.pk)
    finished, assignment = upload.finished, upload.assignment
    counts = Counter(upload.items.values_list("outcome", flat=True))
    order = [Outcome.FAILED, Outcome.QUESTION, Outcome.UNMATCHED, Outcome.ADDED, Outcome.REPEAT]
    urgency = Case(*(When(outcome=o, then=at) for at, o in enumerate(order)), default=len(order))
    items = upload.items.select_related("submission").defer("held")
    stopped = intake_jobs(assignment).filter(kind="read", subject=upload.pk, state=claiming.FAILED)
    context = {
        "assignment": assignment,
        "upload": upload,
        "names": Roll(assignment, leavers=True).names,
        "finished": finished,
        "stopped": stopped.exists(),
        "unread": upload.unread.values_list("name", flat=True),
        "counts": [(o, counts[o]) for o in Outcome if counts[o]],
        "page": Paginator(items.order_by(urgency, "id"), _ITEMS_A_PAGE).get_page(
            request.GET.get("page")
        ),
        "questions": upload.items.filter(outcome=Outcome.QUESTION),
        "numbers": scores.unexplained_scores(upload).values_list("score", flat=True)[:8],
        "several": upload.items.filter(one_of_several=True).exists(),
        "proposal": finished and directions.proposed_directions(assignment),
    }
    return render(request, "intake/report.html", context)


def _answer(request: SignedIn, upload: Upload) -> None:
    if "criterion" in request.POST:
        key, out_of = request.POST["criterion"], request.POST.get("out-of") or "0"
        described = scores.ScoreColumn(key, typed_number(out_of)) if key else None
        scores.describe_scores(upload=upload, column=described)
    elif "abandon" in request.POST:
        uploads.abandon(upload=upload)
    for item in upload.items.filter(outcome=Outcome.QUESTION):
        if f"discard-{item.pk}" in request.POST:
            matching.discard(assignment=upload.assignment, ids=[item.pk])
        elif column := request.POST.get(f"column-{item.pk}"):
            uploads.choose_essay_column(item=item, column=column)


@for_teachers
def template_directions(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    if request.method == "POST":
        text = request.POST.get("directions", "")
        try:
            count = directions.set_directions(
                assignment=assignment, by=request.user, directions=text
            )
        except Refused as error:
            context = {"assignment": assignment, "text": text, "refusal": str(error)}
            return render(request, "intake/directions.html", context, status=400)
        messages.success(request, f"Directions saved. Essays changed and graded again: {count}.")
        return redirect("assignment", assignment.pk)
    proposal = directions.proposed_directions(assignment)
    text = f"{assignment.directions}\n{proposal}".strip()
    context = {"assignment": assignment, "text": text, "proposal": proposal}
    return render(request, "intake/directions.html", context)


@for_teachers
def progress(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    context = {"assignment": assignment, "preferences": Preferences.of(request)}
    return render(request, "intake/progress.html", context)


@for_teachers
@require_POST
def retry(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    claiming.retry(intake_jobs(assignment))
    return redirect("assignment", assignment.pk)


urlpatterns = [
    path("assignments/<int:assignment_id>/upload/", upload, name="upload"),
    path("assignments/<int:assignment_id>/directions/", template_directions, name="directions"),
    path("assignments/<int:assignment_id>/progress/", progress, name="progress"),
    path("assignments/<int:assignment_id>/retry/", retry, name="retry-failures"),
    path("uploads/<int:upload_id>/", report, name="upload-report"),
]
