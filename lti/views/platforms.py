"""The admin's LMS tab: registering platforms, and rotating our key."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, for_admins
from accounts.addresses import public_url
from lti import registration
from lti.forms import PlatformForm
from lti.keys import current_key, rotate_key
from lti.models import Platform


@for_admins
def platforms(request: SignedIn) -> HttpResponse:
    our_url = public_url(request, "/").removesuffix("/")
    context = {
        "platforms": Platform.objects.all(),
        "our_url": our_url,
        "key_made": current_key().created_at,
        "invitation": our_url + registration.invite() if "invite" in request.POST else "",
        "days": registration.LIFETIME.days,
    }
    return render(request, "lti/platforms.html", context)


@for_admins
@transaction.atomic
def platform(request: SignedIn, platform_id: int | None = None) -> HttpResponse:
    known = None if platform_id is None else _locked(platform_id)
    context = {"name": known and known.name, "platform": known}
    form = PlatformForm(request.POST or None, instance=known)
    if form.is_valid():
        messages.success(request, f"{form.save()} is saved.")
        return redirect("lti-platforms")
    our_url = public_url(request, "/").removesuffix("/")
    return render(request, "lti/platform.html", {**context, "form": form, "our_url": our_url})


@for_admins
@require_POST
@transaction.atomic
def allow_deployment(request: SignedIn, platform_id: int) -> HttpResponse:
    found = _locked(platform_id)
    if found.refused_deployment and request.POST.get("deployment") == found.refused_deployment:
        found.deployments.append(found.refused_deployment)
        found.refused_deployment = ""
        found.save(update_fields=["deployments", "refused_deployment"])
        messages.success(request, "That deployment can now launch Sourcemark.")
    return redirect("lti-platforms")


@for_admins
@require_POST
def remove(request: SignedIn, platform_id: int) -> HttpResponse:
    found = get_object_or_404(Platform, pk=platform_id)
    found.delete()
    messages.success(request, f"{found} is removed. Its classes and their work are kept.")
    return redirect("lti-platforms")


@for_admins
@require_POST
def rotate(request: SignedIn) -> HttpResponse:
    rotate_key()
    messages.success(request, "Sourcemark now signs with a new key.")
    return redirect("lti-platforms")


def _locked(platform_id: int) -> Platform:
    return get_object_or_404(Platform.objects.select_for_update(no_key=True), pk=platform_id)


_ONE = "manage/lms/<int:platform_id>/"
urlpatterns = [
    path("manage/lms/", platforms, name="lti-platforms"),
    path("manage/lms/new/", platform, name="lti-platform-new"),
    path("manage/lms/key/", rotate, name="lti-key-rotate"),
    path(_ONE, platform, name="lti-platform"),
    path(_ONE + "allow/", allow_deployment, name="lti-platform-allow"),
    path(_ONE + "remove/", remove, name="lti-platform-remove"),
]
