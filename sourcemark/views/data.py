"""The admin's Data tab: backups, finding a student, and the retention period."""

from itertools import islice

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, for_admins
from accounts.errors import Refused
from accounts.models import Student
from accounts.search import matcher
from documents.cleaning import clean_line
from sourcemark.backups.writing import backup_chunks, backup_name, missing_files
from sourcemark.privacy.retention import (
    cutoff_for,
    expired_essays,
    finished_classes,
    retention_months,
    set_retention,
    why_held,
)

_STUDENTS_SHOWN = 30


class RetentionForm(forms.Form):
    months = forms.IntegerField(
        label="Months to keep students’ work",
        help_text="Leave it empty to keep work until someone deletes it.",
        required=False,
        min_value=1,
        max_value=240,
    )


@for_admins
def data(request: SignedIn) -> HttpResponse:
    return _page(request, RetentionForm(initial={"months": retention_months()}))


@for_admins
@require_POST
def retention(request: SignedIn) -> HttpResponse:
    form = RetentionForm(request.POST)
    if not form.is_valid():
        return _page(request, form)
    months = form.cleaned_data["months"]
    expired, classes = 0, []
    if months:
        expired = expired_essays(cutoff_for(months)).count()
        classes = [classroom.name for classroom in finished_classes(cutoff_for(months))]
    ask = expired or classes or (months and why_held())
    if ask and request.POST.get("confirmed") != str(months):
        context = {"months": months, "expired": expired, "classes": classes}
        return render(request, "system/retention.html", context)
    set_retention(months=months)
    messages.success(request, "The retention period is saved.")
    return redirect("data")


@for_admins
@require_POST
def backup(request: SignedIn) -> HttpResponseBase:
    """Streams a backup. Missing files are reported first, as nothing can be said afterwards."""
    try:
        lost = len(missing_files())
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("data")
    if lost and not request.POST.get("incomplete"):
        context = {"lost": lost, "bucket": settings.S3_BUCKET}
        return render(request, "system/incomplete_backup.html", context)
    name = backup_name("-incomplete" if lost else "")
    response = StreamingHttpResponse(backup_chunks(), content_type="application/zip")
    response["Content-Disposition"] = str(content_disposition_header(True, name))
    return response


def _page(request: SignedIn, form: RetentionForm) -> HttpResponse:
    # The search is posted, so that no name reaches a proxy's log.
    search = clean_line(request.POST.get("search", ""))[:200]
    context = {
        "form": form,
        "search": search,
        "students": _students(search) if search else [],
        "limit": _STUDENTS_SHOWN,
        "held": why_held(),
    }
    return render(request, "system/data.html", context)


def _students(search: str) -> QuerySet[Student]:
    matches = matcher(search)
    rows = Student.objects.values_list("pk", "name", "email", "username", "sis_id")
    found = islice((pk for pk, *details in rows if matches(*details)), _STUDENTS_SHOWN)
    return Student.objects.filter(pk__in=list(found)).select_related("classroom")


urlpatterns = [
    path("manage/data/", data, name="data"),
    path("manage/data/retention/", retention, name="retention"),
    path("manage/data/backup/", backup, name="backup"),
]
