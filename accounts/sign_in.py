"""The one way to start a session, for passwords, codes, LMS launches and single sign-on."""

from django.contrib import auth
from django.contrib.auth.backends import BaseBackend, ModelBackend
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from accounts import codes, staff, throttle
from accounts.access import SignedIn
from accounts.addresses import on_this_site
from accounts.errors import Refused
from accounts.models import Student, User

_CODE_FOR = "code_for"  # in the session: the enrolment whose code began it


class LaunchBackend(BaseBackend):
    """Marks sessions that an LMS began. They have no admin's powers: an LMS can act as anyone."""

    def get_user(self, user_id: int) -> User | None:
        user = User.objects.filter(pk=user_id, is_active=True).first()
        if user:
            user.launched = True
        return user


def check_password(request: HttpRequest, login: str, password: str) -> User:
    """The teacher with this username or email and password. Wrong tries are limited."""
    known = staff.find_staff(login)
    username = known.username if known else login
    if user := throttle.attempt(
        throttle.password_limits(request, username),
        lambda: auth.authenticate(request, username=username, password=password),
    ):
        return user
    raise Refused("That username and password don’t match an active account.")


def check_code(request: HttpRequest, code: str) -> Student:
    """The enrolment that this code was made for. Wrong tries are limited."""
    if student := throttle.attempt(throttle.code_limits(request), lambda: codes.student_for(code)):
        return student
    raise Refused("That code didn’t work. Check it, or ask your teacher for a new one.")


def sign_in(
    request: HttpRequest,
    user: User,
    *,
    to: str = "",
    code_for: Student | None = None,
    launched: bool = False,
) -> HttpResponse:
    """Starts the user's session, and redirects `to` a path on this site or else home."""
    if not user.is_active:
        raise Refused("Your Sourcemark account is deactivated. An admin can reactivate it.")
    backend = LaunchBackend if launched else ModelBackend
    if not (launched and request.user == user):  # signing in afresh would expire their open forms
        auth.login(request, user, f"{backend.__module__}.{backend.__name__}")
    request.session[_CODE_FOR] = code_for and code_for.pk
    if user.is_student:
        request.session.set_expiry(0)  # school computers are shared: closing the browser signs out
    response = HttpResponseRedirect(to if on_this_site(to) else "/")
    throttle.remember_browser(request, response, user)
    return response


def open_enrolments(request: SignedIn) -> list[Student]:
    """The enrolments that this student's session opens.

    Any teacher can make a code. So where an outside identity may have joined classes without
    their teachers' say, a code opens only the class that it was made in. A code whose enrolment
    has gone opens nothing.
    """
    prefetch_related_objects([request.user], "enrolments")  # the page's header names them too
    enrolments = list(request.user.enrolments.all())
    code_for = request.session.get(_CODE_FOR)
    own = [one for one in enrolments if one.pk == code_for]
    if code_for and own != enrolments and (not own or request.user.identities.exists()):
        return own
    return enrolments
