"""The answer to a request that failed. It names a disk that is full or read-only."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from assignments.storage import describe, disk_problem_behind

_INSUFFICIENT_STORAGE = 507
_WRITING = ("text", "comment")  # the fields that take long to type again


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if not (error and (problem := disk_problem_behind(error))):
        return defaults.server_error(request)
    reason = describe(problem)
    if "text/html" not in request.headers.get("Accept", ""):  # a page's script, or the API
        return JsonResponse({"error": reason, "detail": reason}, status=_INSUFFICIENT_STORAGE)
    sent = request.POST if request.content_type == "application/x-www-form-urlencoded" else None
    fields = [(name, value) for name, values in (sent.lists() if sent else ()) for value in values]
    context = {
        "reason": reason,
        "writing": [(name, value) for name, value in fields if name in _WRITING and value],
        "others": [(name, value) for name, value in fields if not (name in _WRITING and value)],
    }
    # Without the request, since looking up its user may fail in the same way.
    return HttpResponse(render_to_string("507.html", context), status=_INSUFFICIENT_STORAGE)
