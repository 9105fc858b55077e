"""Health checks, for load balancers and containers."""

from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.http import require_safe

from accounts.access import for_anyone
from assignments.storage import disk_problem
from sourcemark.install.schema import pending_migrations


@for_anyone
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    return _plain("alive")


@for_anyone
@require_safe
def ready(request: HttpRequest) -> HttpResponse:
    """Says whether work can be stored. The broker is left out, as uploads do without it."""
    if problem := disk_problem():
        return _plain(f"the disk {problem}", 503)
    try:
        if pending_migrations():
            return _plain("the database needs migrating", 503)
    except DatabaseError:
        return _plain("the database cannot be reached", 503)
    return _plain("ready")


def _plain(text: str, status: int = 200) -> HttpResponse:
    return HttpResponse(f"{text}\n", content_type="text/plain", status=status)


urlpatterns = [path("health/", health, name="health"), path("ready/", ready, name="ready")]
