"""The address that other people would use for this server, and whether they can."""

import re
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme


def public_url(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def only_this_computer(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host.rstrip(".").rpartition(".")[2] == "localhost"


def on_this_site(path: str) -> bool:
    """Whether it is safe to redirect to a path that came with a request."""
    return path.startswith("/") and url_has_allowed_host_and_scheme(path, allowed_hosts=None)


def is_secure_url(url: str) -> bool:
    """Whether secrets may be sent to this address: it is HTTPS, or stays on this computer."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    private = parts.scheme == "https" or (parts.scheme == "http" and only_this_computer(url))
    return private and bool(parts.hostname) and not re.search(r"[^\w.:\[\]-]", parts.netloc)
