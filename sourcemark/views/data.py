"""The admin's Data tab: backups, finding a student, and the retention period."""

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, for_admins
from accounts.models import Student
from documents.cleaning import clean_line
from sourcemark.backups.writing import backup_chunks, backup_name
from sourcemark.privacy.retention import (
    expired_essays,
    finished_classes,
    retention_months,
    set_retention,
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
    expired = expired_essays(months).count() if months else 0
    classes = [classroom.name for classroom in finished_classes(months)] if months else []
    if (expired or classes) and request.POST.get("confirmed") != str(months):
        context = {"months": months, "expired": expired, "classes": classes}
        return render(request, "system/retention.html", context)
    set_retention(months=months)
    messages.success(request, "The retention period is saved.")
    return redirect("data")


@for_admins
@require_POST
def backup(request: SignedIn) -> StreamingHttpResponse:
    response = StreamingHttpResponse(backup_chunks(), content_type="application/zip")
    response["Content-Disposition"] = str(content_disposition_header(True, backup_name()))
    return response


def _page(request: SignedIn, form: RetentionForm) -> HttpResponse:
    # The search is posted, so that no name reaches a proxy's log.
    search = clean_line(request.POST.get("search", ""))[:200]
    found = Student.objects.select_related("classroom") if search else Student.objects.none()
    for word in search.split()[:10]:
        found = found.filter(Q(name__icontains=word) | Q(email__icontains=word) | Q(sis_id=word))
    context = {"form": form, "search": search, "students": found[:_STUDENTS_SHOWN]}
    return render(request, "system/data.html", {**context, "limit": _STUDENTS_SHOWN})


urlpatterns = [
    path("manage/data/", data, name="data"),
    path("manage/data/retention/", retention, name="retention"),
    path("manage/data/backup/", backup, name="backup"),
]
