"""The addresses that a platform calls or sends a browser to. Signatures and secrets guard them."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils import timezone
from django.utils.http import urlencode
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_POST

from accounts.access import for_anyone
from accounts.addresses import public_url
from accounts.errors import Refused
from lti import launches, registration
from lti.keys import key_set
from lti.models import Launch
from lti.outgoing import origin
from lti.views.framing import refusals_shown, render_in_frame

LAUNCH_COOKIE = "launch"


@csrf_exempt
@for_anyone
@refusals_shown
def login(request: HttpRequest) -> HttpResponse:
    """Begins a launch. In a frame, where cookies may be refused, it first moves to a new tab."""
    parameters = request.POST or request.GET
    if request.headers.get("Sec-Fetch-Dest") not in ("iframe", "frame"):
        return launches.begin(request, parameters)
    launches.find_platform(parameters.get("iss"), parameters.get("client_id"))
    secret = launches.new_secret()
    context = {
        "url": f"{request.path}?{urlencode({**parameters.dict(), 'frame': secret})}",
        "reply_url": reverse("lti-reply", args=[secret]),
    }
    return render_in_frame(request, "lti/new_tab.html", context)


@csrf_exempt
@for_anyone
@require_POST
@refusals_shown
def launch(request: HttpRequest) -> HttpResponse:
    """Accepts the platform's token. The session's cookie comes only with the next request."""
    accepted = launches.accept(request)
    response = redirect("lti-arrive", accepted.pk)
    response.set_signed_cookie(
        LAUNCH_COOKIE,
        accepted.nonce,
        path=response.url,
        max_age=launches.TO_CHOOSE,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


@for_anyone
@require_GET
def jwks(request: HttpRequest) -> HttpResponse:
    return JsonResponse(key_set())


@for_anyone
def reply(request: HttpRequest, secret: str) -> HttpResponse:
    """Posts the teacher's choice to the LMS. Until there is one, it has no content."""
    pending = Launch.objects.filter(reply_secret=secret, expires_at__gt=timezone.now())
    found = get_object_or_404(pending.order_by("-pk")[:1])
    if not found.reply:
        return HttpResponse(status=204)
    context = {"launch": found, "choosing": launches.claims_of(found).choosing}
    return render_in_frame(request, "lti/reply.html", context)


@csrf_exempt
@for_anyone
@refusals_shown
def register(request: HttpRequest, secret: str) -> HttpResponse:
    registration.check_invitation(secret)
    if not (configuration_url := request.GET.get("openid_configuration")):
        raise Refused("This address is for pasting into your LMS, which then opens it.")
    if request.method != "POST":
        return render_in_frame(request, "lti/register.html", {"server": origin(configuration_url)})
    platform = registration.register(
        secret=secret,
        our_url=public_url(request, "/").removesuffix("/"),
        configuration_url=configuration_url,
        token=request.GET.get("registration_token", ""),
    )
    return render_in_frame(request, "lti/registered.html", {"platform": platform})


urlpatterns = [
    path("lti/login/", login, name="lti-login"),
    path("lti/launch/", launch, name="lti-launch"),
    path("lti/jwks/", jwks, name="lti-jwks"),
    path("lti/reply/<slug:secret>/", reply, name="lti-reply"),
    path("lti/register/<slug:secret>/", register, name="lti-register"),
]
