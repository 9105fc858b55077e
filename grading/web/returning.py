"""Where a button that is on several pages leads."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.addresses import on_this_site


def go_back(request: HttpRequest, route: str, *arguments: int) -> HttpResponse:
    """Redirects to the page that the form was on, with its filters, or else to the route."""
    back = request.POST.get("back", "")
    return redirect(back) if on_this_site(back) else redirect(route, *arguments)
