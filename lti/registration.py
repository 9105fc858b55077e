"""Dynamic registration: the LMS opens a one-time address, and the two swap settings."""

import secrets
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from pylti1p3.dynamic_registration import DynamicRegistration
from pylti1p3.exception import LtiServiceException

from accounts.errors import Refused
from accounts.tokens import digest
from documents.cleaning import clean_line
from lti.claims import RESULT_SCOPE, ROSTER_SCOPE, SCORE_SCOPE, Id
from lti.models import Invitation, Platform
from lti.outgoing import Session, origin, platform_errors

LIFETIME = timedelta(days=7)
SCOPES = [ROSTER_SCOPE, SCORE_SCOPE, RESULT_SCOPE]
_TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"


class _Product(msgspec.Struct):
    product_family_code: str = ""


class _Configuration(msgspec.Struct):
    issuer: Id
    authorization_endpoint: Id
    token_endpoint: Id
    jwks_uri: Id
    registration_endpoint: str
    product: _Product = msgspec.field(
        name="https://purl.imsglobal.org/spec/lti-platform-configuration"
    )
    authorization_server: Id | None = None

    @property
    def family(self) -> str:
        return clean_line(self.product.product_family_code).lower()[:50]


class _Deployment(msgspec.Struct):
    deployment_id: Id | None = None


class _Reply(msgspec.Struct):
    client_id: Id
    tool: _Deployment = msgspec.field(name=_TOOL)
    deployment_id: Id | None = None


def invite() -> str:
    """Makes a one-time registration address, and returns its path."""
    Invitation.objects.filter(expires_at__lt=timezone.now()).delete()
    secret = secrets.token_urlsafe(24)
    Invitation.objects.create(digest=digest(secret), expires_at=timezone.now() + LIFETIME)
    return reverse("lti-register", args=[secret])


def check_invitation(secret: str) -> None:
    if not _invitations(secret).exists():
        raise Refused(
            "This registration address has been used or has expired. "
            "An admin of Sourcemark can make another under Admin › LMS."
        )


def register(*, secret: str, our_url: str, configuration_url: str, token: str) -> Platform:
    """Registers with the LMS whose configuration is at this address, and uses up the invitation."""
    check_invitation(secret)
    server = origin(configuration_url)
    with platform_errors(server):
        found = _fetch_configuration(configuration_url, token)
        theirs = msgspec.convert(found, _Configuration)
    if origin(theirs.issuer) != server:
        raise Refused(f"{server} claims to be {theirs.issuer}, so it was not registered.")
    for url in (theirs.authorization_endpoint, theirs.token_endpoint, theirs.jwks_uri):
        origin(url)
    with platform_errors(server):
        exchange = _Exchange(our_url, configuration_url, token, found, theirs)
        reply = msgspec.convert(exchange.register(), _Reply)
    deployment = reply.tool.deployment_id or reply.deployment_id
    with transaction.atomic():
        check_invitation(secret)
        _invitations(secret).delete()
        platform, _ = Platform.objects.update_or_create(
            issuer=theirs.issuer,
            client_id=reply.client_id,
            defaults={
                "name": theirs.family.title() or urlsplit(server).netloc[:100],
                "family": theirs.family,
                "deployments": [deployment] if deployment else [],
                "login_url": theirs.authorization_endpoint,
                "token_url": theirs.token_endpoint,
                "keys_url": theirs.jwks_uri,
                "other_urls": sorted({server, origin(theirs.registration_endpoint)}),
                # Canvas names its host there, yet takes the token address as the audience.
                "audience": "" if theirs.family == "canvas" else theirs.authorization_server or "",
            },
        )
    return platform


def _invitations(secret: str) -> QuerySet[Invitation]:
    return Invitation.objects.filter(digest=digest(secret), expires_at__gt=timezone.now())


def _fetch_configuration(url: str, token: str) -> Any:
    with Session([url]) as session:  # pylti1p3 would leave out the token, which Canvas needs
        response = session.get(url, headers={"Authorization": f"Bearer {token}"} if token else {})
    if not response.ok:
        raise LtiServiceException("The configuration was refused.", response)
    return response.json()


@dataclass
class _Exchange(DynamicRegistration):
    """What we tell the LMS about ourselves. pylti1p3 posts it."""

    our_url: str
    configuration_url: str
    token: str
    configuration: dict[str, Any]
    theirs: _Configuration
    client_name = "Sourcemark"
    description = "Feedback and suggested scores for essays written from sources."

    def lti_registration_data(self) -> dict[str, Any]:
        data = super().lti_registration_data()
        if self.theirs.family == "canvas":
            data[_TOOL]["https://canvas.instructure.com/lti/privacy_level"] = "public"
            data[_TOOL]["custom_parameters"] = {"canvas_id": "$Canvas.user.id"}
        return data

    def get_messages(self) -> list[dict[str, Any]]:
        placement = "assignment_selection" if self.theirs.family == "canvas" else "ContentArea"
        choosing = {"type": "LtiDeepLinkingRequest", "placements": [placement]}
        return [{**choosing, "label": "Sourcemark", "target_link_uri": self.get_target_link_uri()}]

    def get_claims(self) -> list[str]:
        return ["iss", "sub", "name", "given_name", "family_name", "email"]

    def get_scopes(self) -> list[str]:
        return SCOPES

    def get_domain(self) -> str:
        return urlsplit(self.our_url).netloc

    def get_initiate_login_uri(self) -> str:
        return self.our_url + reverse("lti-login")

    def get_target_link_uri(self) -> str:
        return self.our_url + reverse("lti-launch")

    def get_redirect_uris(self) -> list[str]:
        return [self.get_target_link_uri()]

    def get_jwks_uri(self) -> str:
        return self.our_url + reverse("lti-jwks")

    def get_logo_uri(self) -> str:
        return self.our_url + static("icon.svg")

    def get_request_session(self) -> Session:
        return Session([self.theirs.registration_endpoint])

    def get_openid_configuration_endpoint(self) -> str:
        return self.configuration_url

    def get_openid_configuration(self) -> dict[str, Any]:
        return self.configuration

    def get_registration_token(self) -> str:
        return self.token

    def complete_registration(
        self, openid_configuration: dict[str, Any], openid_registration: dict[str, Any]
    ) -> dict[str, Any]:
        return openid_registration
