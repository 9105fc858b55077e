"""Signing in and out, and the one-time links that set a password."""

from django.conf import settings
from django.contrib import auth
from django.db import transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from accounts import links, staff
from accounts.access import for_anyone
from accounts.addresses import on_this_site
from accounts.enrolments import person_of
from accounts.errors import Refused
from accounts.forms.sign_in import CodeForm, PasswordForm
from accounts.forms.staff import DetailsForm, NewPasswordForm
from accounts.models import User
from accounts.sign_in import check_code, check_password, sign_in
from accounts.throttle import TooManyAttempts


@for_anyone
def teacher_sign_in(request: HttpRequest) -> HttpResponse:
    form, status = PasswordForm(request.POST or None), 200
    if form.is_valid():
        login, password = form.cleaned_data["username"], form.cleaned_data["password"]
        try:
            return sign_in(request, check_password(request, login, password), to=_next(request))
        except Refused as refusal:
            status = show_refusal(form, refusal)
    context = {"form": form, "next": _next(request), "sso": settings.SSO}
    return render(request, "accounts/sign_in.html", context, status=status)


@for_anyone
def student_sign_in(request: HttpRequest) -> HttpResponse:
    form, status = CodeForm(request.POST or None), 200
    if form.is_valid():
        try:
            student = check_code(request, form.cleaned_data["code"])
            return sign_in(request, person_of(student), to=_next(request), code_for=student)
        except Refused as refusal:
            status = show_refusal(form, refusal)
    context = {"form": form, "next": _next(request), "sso": settings.SSO}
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
                links.consume(link)
                password.save()
                if details:
                    staff.set_admin(user=user, admin=True)
            return sign_in(request, user)
        except Refused as refusal:
            password.add_error(None, str(refusal))
    context = {"details": details, "password": password, "teacher": link.user}
    return render(request, "accounts/welcome.html", context)


def show_refusal(form: Form, refusal: Refused) -> int:
    """Adds the refusal to the form's errors, and returns the page's status."""
    form.add_error(None, str(refusal))
    return 429 if isinstance(refusal, TooManyAttempts) else 200


def _next(request: HttpRequest) -> str:
    """Where to go afterwards, if that is a path on this site."""
    wanted = request.POST.get("next") or request.GET.get("next", "")
    return wanted if on_this_site(wanted) else ""


urlpatterns = [
    path("sign-in/", teacher_sign_in, name="sign-in"),
    path("code/", student_sign_in, name="student-sign-in"),
    path("sign-out/", sign_out, name="sign-out"),
    path("welcome/<slug:secret>/", welcome, name="welcome"),
]
