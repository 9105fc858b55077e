"""Requests to a platform. Each has a time-out, and goes only to an address registered for it."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import msgspec
import requests
from django.utils.html import strip_tags
from pylti1p3.exception import LtiServiceException
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector
from urllib3.exceptions import MaxRetryError

from accounts.addresses import is_secure_url
from accounts.errors import Refused
from documents.cleaning import clean_line
from lti.keys import current_key, loaded
from lti.models import Platform

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 15  # to connect, and again to answer
# pylti1p3 reads an answer without checking its shape.
_MALFORMED = (
    *(requests.JSONDecodeError, msgspec.ValidationError),
    *(AssertionError, AttributeError, KeyError, TypeError),
)


class PlatformError(Refused):
    """The platform gave no usable answer. `status` is that of its refusal, if it gave one."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status

    @property
    def may_pass(self) -> bool:
        """Whether the same request might succeed later."""
        return self.status is None or self.status in (408, 429) or self.status >= 500

    @property
    def may_have_landed(self) -> bool:
        """Whether the platform may have acted on the request all the same."""
        return self.may_pass and self.status not in (408, 429, 503) and not _unsent(self.__cause__)


def _unsent(error: BaseException | None) -> bool:
    # requests wraps a failure to connect in this, and a connection that broke later in another.
    return bool(error and error.args and isinstance(error.args[0], MaxRetryError))


def origin(url: str) -> str:
    """The scheme, host and port of an address that may be called."""
    if not is_secure_url(url):
        raise Refused(f"“{url[:200]}” is not an https:// address.")
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.lower().removesuffix(':443')}"


class Session(requests.Session):
    """Calls only the servers of the given addresses, and follows no redirect."""

    def __init__(self, urls: Iterable[str]) -> None:
        super().__init__()
        self.origins = {origin(url) for url in urls}
        self.headers["User-Agent"] = "Sourcemark"

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        if (server := origin(request.url or "")) not in self.origins:
            raise Refused(
                f"The LMS named {server}, which is not one of its registered addresses. "
                "If it should be, an admin can add it under Admin › LMS."
            )
        options |= {"timeout": TIMEOUT_SECONDS, "allow_redirects": False}
        response = super().send(request, **options)
        if response.is_redirect:
            raise PlatformError(f"{server} redirected the request.", response.status_code)
        return response


def session_for(platform: Platform) -> Session:
    return Session(
        [platform.login_url, platform.token_url, platform.keys_url, *platform.other_urls]
    )


def registration_of(platform: Platform) -> Registration:
    """The platform and our key, as pylti1p3 takes them."""
    key = current_key()
    return (
        Registration()
        .set_issuer(platform.issuer)
        .set_client_id(platform.client_id)
        .set_auth_token_url(platform.token_url)
        .set_auth_audience(platform.audience)
        .set_tool_private_key(loaded(key.private_pem))
        .set_tool_public_key(key.public_pem)
    )


class Connector(ServiceConnector):
    """Calls a platform's services, keeping each access token for one task."""

    def __init__(self, platform: Platform) -> None:
        super().__init__(registration_of(platform), session_for(platform))
        self._tokens: dict[str, str] = {}

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        return self._tokens.get(scope_key)

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._tokens[scope_key] = access_token


@contextmanager
def platform_errors(name: object) -> Iterator[None]:
    """Turns whatever goes wrong in calling the named platform into a `PlatformError`."""
    try:
        yield
    except LtiServiceException as error:
        status = error.response.status_code
        raise PlatformError(
            f"{name} answered {status}: {_reason(error.response)}", status
        ) from error
    except requests.Timeout as error:
        raise PlatformError(f"{name} did not answer in time.") from error
    except _MALFORMED as error:
        logger.warning("An answer from %s could not be read.", name, exc_info=True)
        raise PlatformError(f"{name} sent an answer that is not valid LTI.") from error
    except requests.RequestException as error:
        raise PlatformError(f"{name} could not be reached.") from error


def _reason(response: requests.Response) -> str:
    """The error message in a platform's reply. Each nests it differently in its JSON."""
    found: Any = None
    with suppress(requests.JSONDecodeError):
        found = response.json()
    while found and isinstance(found, dict | list):
        keys = ("errors", "message", "errorMessage", "error_description", "error", "reason")
        found = (
            found[0] if isinstance(found, list) else next(filter(None, map(found.get, keys)), "")
        )
    said = str(found or response.reason).partition("{")[0]  # Moodle goes on to quote the request
    return clean_line(strip_tags(said[:300]))
