"""Limits on guessing, kept in the database so that every web process shares them.

A whole school may share one address, so its limit is high, and the tight ones are on a browser
(codes) or an account (passwords). A browser that has signed in before is counted apart, so
that a stranger's guessing cannot lock it out.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network
from typing import TypeVar

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.errors import Refused
from accounts.models import Attempt, User

_COOKIE = "signed_in_before"
T = TypeVar("T")


class TooManyAttempts(Refused):
    """A limit on wrong tries has been reached."""


@dataclass(frozen=True)
class Limit:
    name: str
    failures: int
    minutes: int


CODES_FROM_BROWSER = Limit("codes from a browser", 10, 5)
CODES_FROM_ADDRESS = Limit("codes from an address", 300, 5)
PASSWORDS_FOR_ACCOUNT = Limit("passwords for an account", 10, 15)
PASSWORDS_FROM_BROWSER = Limit("passwords from a known browser", 10, 15)
PASSWORDS_FROM_ADDRESS = Limit("passwords from an address", 100, 15)

Counted = Sequence[tuple[Limit, str]]  # each limit, with whom it counts against


def code_limits(request: HttpRequest) -> Counted:
    get_token(request)  # the CSRF cookie already tells browsers apart
    source = _last_user(request) or _address(request)
    return [(CODES_FROM_BROWSER, request.META["CSRF_COOKIE"]), (CODES_FROM_ADDRESS, source)]


def password_limits(request: HttpRequest, username: str) -> Counted:
    if _last_user(request) == _hashed(username):
        return [(PASSWORDS_FROM_BROWSER, username)]
    return [
        (PASSWORDS_FOR_ACCOUNT, username.casefold()),
        (PASSWORDS_FROM_ADDRESS, _address(request)),
    ]


def attempt(limits: Counted, check: Callable[[], T | None]) -> T | None:
    """Runs the check unless a limit is reached. Only failures count."""
    now = timezone.now()
    rows = [
        Attempt(
            key=_hashed(f"{limit.name}:{who}"), expires_at=now + timedelta(minutes=limit.minutes)
        )
        for limit, who in limits
    ]
    # Counted before the check, which is slow enough for a burst of guesses to pass together.
    with transaction.atomic():
        Attempt.objects.filter(expires_at__lte=now).delete()
        for (limit, _), row in zip(limits, rows, strict=True):
            if Attempt.objects.filter(key=row.key).count() >= limit.failures:
                raise TooManyAttempts(
                    f"That was too many wrong tries. Wait {limit.minutes} minutes and try again."
                )
        Attempt.objects.bulk_create(rows)
    if found := check():
        Attempt.objects.filter(pk__in=[row.pk for row in rows]).delete()
    return found


def remember_browser(request: HttpRequest, response: HttpResponse, user: User) -> None:
    """Sets the cookie by which this browser's tries are counted apart from strangers'."""
    if user.is_student and _last_user(request):  # on a classroom's computer, perhaps the teacher
        return
    response.set_signed_cookie(
        _COOKIE,
        _hashed(user.username),
        max_age=timedelta(days=365),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _last_user(request: HttpRequest) -> str | None:
    return request.get_signed_cookie(_COOKIE, default=None)


def _hashed(text: str) -> str:
    return salted_hmac(__name__, text, algorithm="sha256").hexdigest()


def _address(request: HttpRequest) -> str:
    address: str = request.META.get("REMOTE_ADDR", "")
    with suppress(ValueError):  # one IPv6 customer has a whole /64 to pick from
        if not IPv6Address(address).ipv4_mapped:
            return str(IPv6Network((address, 64), strict=False))
    return address
