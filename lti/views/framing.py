"""The few pages that an LMS may show in a frame. None has a session's powers."""

from collections.abc import Mapping
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from accounts.access import View
from accounts.errors import Refused


def render_in_frame(
    request: HttpRequest, template: str, context: Mapping[str, object], status: int = 200
) -> HttpResponse:
    response = render(request, template, context, status=status)
    response.xframe_options_exempt = True
    # A school's Canvas may be at any address, and its forms redirect.
    response["Content-Security-Policy"] = (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action *; base-uri 'none'"
    )
    return response


def refusals_shown(view: View) -> View:
    """Turns a refusal into a page that names its cause, with status 400."""

    @wraps(view)
    def shown(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            return view(request, *args, **kwargs)
        except Refused as refusal:
            return render_in_frame(request, "lti/refused.html", {"reason": refusal}, status=400)

    return shown
