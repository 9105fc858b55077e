"""The admin's view of queues, failures, workers and models. It names no student."""

import re

from django.conf import settings
from django.contrib import messages
from django.db import connection
from django.db.models import Count, Min
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, for_admins
from grading.models import Job
from grading.queue import claiming
from grading.queue.leases import live_workers
from sourcemark import __version__
from sourcemark.install.model_cache import model_names
from sourcemark.processes import status

_GROUPS_SHOWN = 50


@for_admins
def system(request: SignedIn) -> HttpResponse:
    workers = list(live_workers().order_by("name"))
    failures = (
        Job.objects.filter(state=claiming.FAILED)
        .values("kind", "message", "assignment", "assignment__title", "assignment__classroom__name")
        .annotate(count=Count("pk"), first=Min("pk"))
    )
    context = {
        "problems": status.problems(workers),
        "queues": status.queues(workers),
        "failures": failures.order_by("-first")[:_GROUPS_SHOWN],
        "workers": workers,
        "models": model_names(),
        "version": __version__,
        "database": connection.display_name,
        "redis": bool(settings.REDIS_URL),
        "bucket": settings.S3_BUCKET,
    }
    return render(request, "system/system.html", context)


@for_admins
@require_POST
def retry(request: SignedIn) -> HttpResponse:
    """Retries every failed job, or those on one line of the table."""
    jobs = Job.objects.filter(state=claiming.FAILED)
    if chosen := request.POST.get("like"):
        one = jobs.filter(pk=chosen).first() if re.fullmatch("[0-9]{1,18}", chosen) else None
        alike = one and {"kind": one.kind, "assignment": one.assignment_id, "message": one.message}
        jobs = jobs.filter(**alike) if alike else jobs.none()
    count = claiming.retry(jobs)
    messages.success(request, f"Trying {count} again." if count else "Nothing was left to retry.")
    return redirect("system")


urlpatterns = [
    path("manage/system/", system, name="system"),
    path("manage/system/retry/", retry, name="system-retry"),
]
