"""Responses that a browser saves and never runs."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from grading.web.filenames import safe_filename


def attachment(
    data: bytes, name: str, content_type: str = "application/octet-stream"
) -> HttpResponse:
    headers = {
        "Content-Disposition": content_disposition_header(True, safe_filename(name)),
        "X-Content-Type-Options": "nosniff",
    }
    return HttpResponse(data, content_type=content_type, headers=headers)
