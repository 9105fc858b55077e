"""The two steps of a launch: sending the browser to the platform, and checking its token.

pylti1p3 makes each check. We run them one by one, so that a refusal names its cause, and keep
the nonce in a `Launch` row, so that it works once.
"""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import jwt
import msgspec
from django.http import HttpRequest, HttpResponse, QueryDict
from django.urls import reverse
from django.utils import timezone
from pylti1p3.contrib.django.message_launch import DjangoMessageLaunch
from pylti1p3.contrib.django.oidc_login import DjangoOIDCLogin
from pylti1p3.exception import LtiException, LtiKeyException
from pylti1p3.session import SessionService
from pylti1p3.tool_config.dict import ToolConfDict

from accounts.addresses import public_url
from accounts.errors import Refused
from lti.claims import Claims
from lti.models import Launch, Platform
from lti.outgoing import origin, platform_errors, session_for

TO_ARRIVE = timedelta(minutes=15)
TO_CHOOSE = timedelta(hours=3)  # long enough to write a prompt
AGAIN = "Open it again from your LMS."
_MESSAGES = ("LtiResourceLinkRequest", "LtiDeepLinkingRequest")


class _NoSession(SessionService):
    """Keeps pylti1p3 out of the session, whose cookie a cross-site post does not bring."""

    def __init__(self) -> None:
        pass

    def _set_value(self, key: str, value: object) -> None:
        pass

    def _get_value(self, key: str) -> None:
        return None


def find_platform(issuer: object, client_id: object) -> Platform:
    """The platform with this issuer and client id. The id may be left out if there is no doubt."""
    found = [
        platform
        for platform in Platform.objects.all()
        if platform.issuer == issuer and client_id in (platform.client_id, None)
    ]
    if len(found) != 1:
        raise Refused(
            f"This came from an unknown platform: issuer “{issuer!s:.200}”, client ID "
            f"“{client_id or ''!s:.200}”. An admin of Sourcemark must register it first."
        )
    return found[0]


def begin(request: HttpRequest, parameters: QueryDict) -> HttpResponse:
    """Redirects to the platform, which will post a token for a fresh nonce."""
    platform = find_platform(parameters.get("iss"), parameters.get("client_id"))
    if not parameters.get("login_hint"):
        raise Refused(f"{platform} did not say who is signing in. {AGAIN}")
    login = DjangoOIDCLogin(request, _config(platform), session_service=_NoSession())  # type: ignore[arg-type]
    redirect = login.get_redirect_object(public_url(request, reverse("lti-launch")))
    sent = QueryDict(redirect.get_redirect_url().partition("?")[2])
    delete_expired_launches()
    frame = parameters.get("frame", "")
    platform.launches.create(
        nonce=str(sent["nonce"]),
        state=str(sent["state"]),
        reply_secret=frame if frame.isalnum() and len(frame) <= 64 else new_secret(),
        framed=bool(frame),
        expires_at=timezone.now() + TO_ARRIVE,
    )
    return redirect.do_redirect()


def accept(request: HttpRequest) -> Launch:
    """Checks a posted token, uses up its nonce and stores its claims."""
    if error := request.POST.get("error"):
        said = request.POST.get("error_description") or error
        raise Refused(f"The LMS did not sign you in: {said[:200]}. {AGAIN}")
    with _refusing(lambda _: f"This launch has no readable token. {AGAIN}"):
        unchecked = jwt.decode(
            request.POST.get("id_token", ""), options={"verify_signature": False}
        )
    audience = unchecked.get("aud")
    client_id = audience[0] if audience and isinstance(audience, list) else audience
    platform = find_platform(unchecked.get("iss"), client_id or "")
    unused = platform.launches.filter(stored_claims__isnull=True, expires_at__gt=timezone.now())
    nonce = str(unchecked.get("nonce"))
    launch = unused.filter(nonce=nonce).first() if nonce.isalnum() else None
    replayed = f"This launch has been used already, or did not begin here just now. {AGAIN}"
    if launch is None:
        raise Refused(replayed)
    claims = _checked(request, launch, unchecked)
    if claims.deployment not in platform.deployments:
        Platform.objects.filter(pk=platform.pk).update(refused_deployment=claims.deployment)
        raise Refused(
            f"This launch is for another deployment, “{claims.deployment}”. "
            "An admin of Sourcemark can allow it under Admin › LMS."
        )
    launch.stored_claims = msgspec.to_builtins(claims)
    if not unused.filter(pk=launch.pk).update(stored_claims=launch.stored_claims):
        raise Refused(replayed)
    if claims.product and (family := claims.product.product_family_code):
        Platform.objects.filter(pk=platform.pk).update(family=family.lower()[:100])
    return launch


def claims_of(launch: Launch) -> Claims:
    return msgspec.convert(launch.stored_claims, Claims)


def new_secret() -> str:
    return secrets.token_hex(24)


def delete_expired_launches() -> None:
    Launch.objects.filter(expires_at__lt=timezone.now()).delete()


def _checked(request: HttpRequest, launch: Launch, unchecked: dict[str, Any]) -> Claims:
    platform = launch.platform
    message = DjangoMessageLaunch(
        request,
        _config(platform),
        session_service=_NoSession(),
        requests_session=session_for(platform),
    )
    message.set_auto_validation(False)
    # A platform's clock may run a little ahead, and the nonce already shows that it is fresh.
    message.set_jwt_verify_options({"verify_aud": False, "verify_iat": False, "require": ["exp"]})
    with _refusing(lambda _: "This launch began in another browser, or its cookie was refused."):
        if request.POST.get("state") != launch.state:
            raise LtiException
        message.validate_state()
    with platform_errors(platform), _refusing(lambda error: _token_fault(platform, error)):
        message.validate_jwt_format().validate_registration().validate_jwt_signature()
    with _refusing(lambda error: f"{platform} sent a launch that Sourcemark cannot use: {error}."):
        claims = msgspec.convert(unchecked, Claims)
        message.validate_message()
        if claims.message not in _MESSAGES:
            raise LtiException(f"its type is {claims.message}")
    if claims.choosing:
        origin(claims.choosing.deep_link_return_url)
    return claims


def _config(platform: Platform) -> Any:
    settings: Any = {
        "client_id": platform.client_id,
        "auth_login_url": platform.login_url,
        "auth_token_url": platform.token_url,
        "key_set_url": platform.keys_url,
        "deployment_ids": platform.deployments,
    }
    return ToolConfDict({platform.issuer: settings})


def _token_fault(platform: Platform, error: Exception) -> str:
    if isinstance(error.__cause__, jwt.ExpiredSignatureError):
        return f"This launch has expired. {AGAIN} If it keeps happening, a server’s clock is wrong."
    if isinstance(error, LtiKeyException) and error.__cause__:
        return f"The keys of {platform} could not be read, so the launch’s signature is unchecked."
    if isinstance(error, LtiKeyException) or isinstance(error.__cause__, jwt.DecodeError):
        return f"This launch is wrongly signed: its signature matches no key of {platform}."
    return f"This launch’s token is not valid: {error.__cause__ or error}."


@contextmanager
def _refusing(wording: Callable[[Exception], str]) -> Iterator[None]:
    try:
        yield
    except (LtiException, jwt.InvalidTokenError, msgspec.ValidationError) as error:
        raise Refused(wording(error)) from error
