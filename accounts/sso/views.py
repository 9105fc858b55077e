"""Signing in with the school's provider."""

import time
from dataclasses import astuple

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse

from accounts.access import SignedIn, for_anyone, for_users
from accounts.addresses import public_url
from accounts.errors import Refused
from accounts.identities import Outsider, connect
from accounts.refusals import refusal_as_message
from accounts.sign_in import open_enrolments, sign_in
from accounts.sso.admission import admit, identify
from accounts.sso.client import claims_from, redirect_to
from accounts.sso.provider import Provider

_SECONDS_TO_CONNECT = 600
_NEXT, _UNKNOWN = "sso_next", "sso_unknown"  # in the session


@for_anyone
def start(request: HttpRequest) -> HttpResponse:
    request.session[_NEXT] = request.GET.get("next", "")
    back = public_url(request, reverse("sso-callback"))
    try:
        return redirect_to(_provider(), request, back)
    except Refused as refusal:
        return _refuse(request, refusal)


@for_anyone
def callback(request: HttpRequest) -> HttpResponse:
    provider = _provider()
    try:
        outsider, email = identify(provider, claims_from(provider, request))
        if user := admit(outsider, email):
            return sign_in(request, user, to=request.session.pop(_NEXT, ""))
    except Refused as refusal:
        return _refuse(request, refusal)
    request.session[_UNKNOWN] = [time.time() + _SECONDS_TO_CONNECT, *astuple(outsider)]
    return render(request, "accounts/sso_unknown.html", {"outsider": outsider}, status=403)


@for_users
def connect_account(request: SignedIn) -> HttpResponse:
    """Connects a school account to a user who has since given their password or code."""
    user = request.user
    until, *details = request.session.get(_UNKNOWN) or [0]
    with refusal_as_message(request):
        if until < time.time():
            raise Refused("There is no school account waiting to be connected.")
        if user.is_launched_admin or len(open_enrolments(request)) < user.enrolments.count():
            raise Refused("This sign-in opens only part of your account, so it cannot add another.")
        outsider = Outsider(*details)
        if request.method != "POST":
            return render(request, "accounts/sso_connect.html", {"outsider": outsider})
        del request.session[_UNKNOWN]
        connect(user=user, outsider=outsider)
        messages.success(request, "You can now sign in with your school account.")
    return redirect("home")


def _provider() -> Provider:
    provider: Provider | None = settings.SSO
    if provider is None:
        raise Http404
    return provider


def _refuse(request: HttpRequest, refusal: Refused) -> HttpResponse:
    return render(request, "accounts/sso_refused.html", {"reason": refusal}, status=403)


urlpatterns = [
    path("sso/", start, name="sso"),
    path("sso/callback/", callback, name="sso-callback"),
    path("sso/connect/", connect_account, name="sso-connect"),
]
