"""The admin's pages on teachers' accounts."""

from django.conf import settings
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path
from django.views.decorators.http import require_POST

from accounts import links, staff
from accounts.access import SignedIn, for_admins
from accounts.addresses import only_this_computer, public_url
from accounts.classes import hand_over_classes
from accounts.errors import Refused
from accounts.forms.staff import ColleagueForm, DetailsForm
from accounts.models import User
from accounts.refusals import refusal_as_message
from accounts.sessions import sign_out_everywhere


@for_admins
def teachers(request: SignedIn) -> HttpResponse:
    form = DetailsForm(request.POST or None)
    if form.is_valid():
        form.instance.set_unusable_password()
        return _deliver_link(request, form.save())
    context = {
        "teachers": staff.staff().annotate(class_count=Count("classrooms")),
        "form": form,
        "sends_email": bool(settings.EMAIL_URL),
    }
    return render(request, "accounts/teachers.html", context)


@for_admins
def teacher(request: SignedIn, teacher_id: int) -> HttpResponse:
    form = DetailsForm(request.POST or None, instance=_teacher(teacher_id))
    if form.is_valid():
        messages.success(request, f"{form.save()}’s details are saved.")
        return redirect("teacher", teacher_id)
    context = {"teacher": _teacher(teacher_id), "form": form, "colleagues": ColleagueForm()}
    return render(request, "accounts/teacher.html", context)


@for_admins
@require_POST
def reset(request: SignedIn, teacher_id: int) -> HttpResponse:
    try:
        return _deliver_link(request, _teacher(teacher_id))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("teacher", teacher_id)


@for_admins
@require_POST
def change_access(request: SignedIn, teacher_id: int) -> HttpResponse:
    user = _teacher(teacher_id)
    with refusal_as_message(request):
        match request.POST.get("make"):
            case "admin" | "teacher" as role:
                staff.set_admin(user=user, admin=role == "admin")
                messages.success(request, f"{user}’s role is now {role}.")
            case "active" | "deactivated" as state:
                staff.set_active(user=user, active=state == "active")
                messages.success(request, f"{user}’s account is now {state}.")
    stepped_down = user == request.user and not (user.is_admin and user.is_active)
    return redirect("/") if stepped_down else redirect("teacher", teacher_id)


@for_admins
@require_POST
def hand_over(request: SignedIn, teacher_id: int) -> HttpResponse:
    user, form = _teacher(teacher_id), ColleagueForm(request.POST)
    with refusal_as_message(request):
        if not form.is_valid():
            raise Refused("Choose an active colleague to take the classes.")
        colleague = form.cleaned_data["colleague"]
        count = hand_over_classes(teacher=user, to=colleague)
        classes = f"{count} class{pluralize(count, 'es')}"
        messages.success(request, f"{colleague} now teaches {user}’s {classes}.")
    return redirect("teacher", teacher_id)


@for_admins
@require_POST
def disconnect(request: SignedIn, teacher_id: int) -> HttpResponse:
    user = _teacher(teacher_id)
    for identity in user.identities.all():
        if identity.issuer == request.POST.get("issuer"):
            identity.delete()
            sign_out_everywhere(user)
            messages.success(request, f"That account no longer signs in as {user}.")
    return redirect("teacher", teacher_id)


def _teacher(pk: int) -> User:
    return get_object_or_404(staff.staff(), pk=pk)


def _deliver_link(request: SignedIn, user: User) -> HttpResponse:
    url = public_url(request, links.password_path(user=user))
    local = only_this_computer(url)
    if not local and staff.email_link(user=user, url=url):
        messages.success(request, f"A link to choose a password was emailed to {user.email}.")
        return redirect("teachers")
    context = {
        "teacher": user,
        "url": url,
        "days": links.LIFETIME.days,
        "local": local,
        "email_failed": settings.EMAIL_URL and user.email and not local,
    }
    return render(request, "accounts/link.html", context)


urlpatterns = [
    path("teachers/", teachers, name="teachers"),
    path("teachers/<int:teacher_id>/", teacher, name="teacher"),
    path("teachers/<int:teacher_id>/reset/", reset, name="teacher-reset"),
    path("teachers/<int:teacher_id>/access/", change_access, name="teacher-access"),
    path("teachers/<int:teacher_id>/hand-over/", hand_over, name="teacher-hand-over"),
    path("teachers/<int:teacher_id>/disconnect/", disconnect, name="teacher-disconnect"),
]
