"""The school's provider, as the environment names it. Settings import this, so it has no models."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from django.core.exceptions import ImproperlyConfigured

from accounts.addresses import is_secure_url

GOOGLE = "https://accounts.google.com"
_MICROSOFT = re.compile(r"https://login\.microsoftonline\.(?:com|us)/([^/]*)")
_TENANT_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass(frozen=True)
class Provider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    domains: tuple[str, ...] = ()
    tenant: str = ""  # Microsoft's id for the school

    @property
    def name(self) -> str:
        """As it ends "Sign in with"."""
        if self.tenant:
            return "Microsoft"
        return "Google" if self.issuer == GOOGLE else "your school account"


def provider_from(environment: Mapping[str, str]) -> Provider | None:
    issuer, client_id, secret, domains = (
        environment.get(f"SOURCEMARK_SSO_{name}", "").strip()
        for name in ("ISSUER", "CLIENT_ID", "CLIENT_SECRET", "DOMAINS")
    )
    if not (issuer or client_id or secret or domains):
        return None
    if not is_secure_url(issuer):
        raise ImproperlyConfigured(f"SOURCEMARK_SSO_ISSUER must look like {GOOGLE}")
    if not (client_id and secret):
        raise ImproperlyConfigured(
            "SOURCEMARK_SSO_ISSUER needs SOURCEMARK_SSO_CLIENT_ID and SOURCEMARK_SSO_CLIENT_SECRET."
        )
    microsoft = _MICROSOFT.match(issuer)
    if microsoft and not _TENANT_ID.fullmatch(microsoft[1]):
        raise ImproperlyConfigured(
            "SOURCEMARK_SSO_ISSUER must name the school’s own tenant by its ID, as in "
            "https://login.microsoftonline.com/TENANT-ID/v2.0"
        )
    listed = tuple(re.findall(r"[^\s,@]+", domains.lower()))
    if not (listed or microsoft):
        raise ImproperlyConfigured("SOURCEMARK_SSO_DOMAINS must list the school’s email domains.")
    return Provider(issuer, client_id, secret, listed, microsoft[1] if microsoft else "")
