"""Signing in and out, and the one-time links that set a password."""

from django.contrib import auth
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from accounts import codes, links, staff, throttle
from accounts.access import for_anyone
from accounts.addresses import on_this_site
from accounts.errors import Refused
from accounts.forms.sign_in import CodeForm, PasswordForm
from accounts.forms.staff import DetailsForm, NewPasswordForm
from accounts.models import User


@for_anyone
def sign_in(request: HttpRequest) -> HttpResponse:
    form, status = PasswordForm(request.POST or None), 200
    if form.is_valid():
        login, password = form.cleaned_data["username"], form.cleaned_data["password"]
        known = staff.find_staff(login)
        username = known.username if known else login
        try:
            if user := throttle.attempt(
                throttle.password_limits(request, username),
                lambda: auth.authenticate(request, username=username, password=password),
            ):
                return _enter(request, user)
            form.add_error(None, "That username and password don’t match an active account.")
        except throttle.TooManyAttempts as refusal:
            form.add_error(None, str(refusal))
            status = 429
    context = {"form": form, "next": _next(request)}
    return render(request, "accounts/sign_in.html", context, status=status)


@for_anyone
def student_sign_in(request: HttpRequest) -> HttpResponse:
    form, status = CodeForm(request.POST or None), 200
    if form.is_valid():
        code = form.cleaned_data["code"]
        try:
            limits = throttle.code_limits(request)
            if user := throttle.attempt(limits, lambda: codes.user_for_code(code)):
                return _enter(request, user)
            form.add_error(
                None, "That code didn’t work. Check it, or ask your teacher for a new one."
            )
        except throttle.TooManyAttempts as refusal:
            form.add_error(None, str(refusal))
            status = 429
    context = {"form": form, "next": _next(request)}
    return render(request, "accounts/student_sign_in.html", context, status=status)


@for_anyone
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    student = request.user.is_authenticated and request.user.is_student
    auth.logout(request)
    return redirect("student-sign-in" if student else "sign-in")


@for_anyone
def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    link = links.find_link(secret)
    if link is None:
        return render(request, "accounts/link_expired.html", status=404)
    user = link.user or User()
    details = None if link.user else DetailsForm(request.POST or None, instance=user)
    password = NewPasswordForm(user, request.POST or None)
    if (details is None or details.is_valid()) and password.is_valid():
        try:
            with transaction.atomic():
                links.use_up(link)
                password.save()
                if details:
                    staff.set_admin(user=user, admin=True)
            return _enter(request, user)
        except Refused as refusal:
            password.add_error(None, str(refusal))
    context = {"details": details, "password": password, "teacher": link.user}
    return render(request, "accounts/welcome.html", context)


def _enter(request: HttpRequest, user: User) -> HttpResponse:
    auth.login(request, user)
    if user.is_student:
        request.session.set_expiry(0)  # school computers are shared: closing the browser signs out
    response = HttpResponseRedirect(_next(request) or "/")
    throttle.remember_browser(request, response, user)
    return response


def _next(request: HttpRequest) -> str:
    """Where to go afterwards, if that is a path on this site."""
    wanted = request.POST.get("next") or request.GET.get("next", "")
    return wanted if on_this_site(wanted) else ""


urlpatterns = [
    path("sign-in/", sign_in, name="sign-in"),
    path("code/", student_sign_in, name="student-sign-in"),
    path("sign-out/", sign_out, name="sign-out"),
    path("welcome/<slug:secret>/", welcome, name="welcome"),
]
