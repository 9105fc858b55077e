"""Talks to the provider. Authlib makes the requests and checks the token."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import MismatchingStateError
from authlib.integrations.django_client import OAuth
from django.http import HttpRequest, HttpResponse

from accounts.errors import Refused
from accounts.sso.provider import GOOGLE, Provider

_TIMEOUT_SECONDS = 15


def redirect_to(provider: Provider, request: HttpRequest, back: str) -> HttpResponse:
    # School computers are shared, so the last person's account is not taken for granted.
    prompt = "select_account" if provider.tenant or provider.issuer == GOOGLE else None
    with _errors_refused():
        response: HttpResponse = _client(provider).authorize_redirect(request, back, prompt=prompt)
    return response


def claims_from(provider: Provider, request: HttpRequest) -> dict[str, Any]:
    """The checked claims about whoever the provider has sent back."""
    client = _client(provider)
    expected = {"iss": provider.issuer, "aud": provider.client_id}
    options = {claim: {"essential": True, "value": value} for claim, value in expected.items()}
    with _errors_refused():
        token = client.authorize_access_token(request, claims_options=options)
        if "id_token" not in token:
            raise KeyError("id_token")
        claims = dict(token["userinfo"])
        if "email" not in claims and not provider.tenant:  # a provider may keep it out of the token
            more = client.userinfo(token=token)
            claims = {**more, **claims} if more["sub"] == claims["sub"] else claims
    return claims


def _client(provider: Provider) -> Any:
    return OAuth().register(
        "school",
        client_id=provider.client_id,
        client_secret=provider.client_secret,
        server_metadata_url=f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid email profile",
            "code_challenge_method": "S256",
            "default_timeout": _TIMEOUT_SECONDS,
        },
    )


@contextmanager
def _errors_refused() -> Iterator[None]:
    try:
        yield
    except MismatchingStateError as error:
        raise Refused("This sign-in is used up, or began in another browser. Try again.") from error
    except AuthlibBaseError as error:
        cause = str(error.description or error.error)[:200]
        raise Refused(f"Your school account did not sign you in: {cause}") from error
    except requests.RequestException as error:
        raise Refused("The school’s sign-in service could not be reached. Try again.") from error
    except (KeyError, RuntimeError, ValueError) as error:  # as Authlib reports what is missing
        raise Refused("The school’s sign-in service gave an answer that is not valid.") from error
