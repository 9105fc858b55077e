"""Keeps a write from replacing work that its sender never saw.

A page or client is given a version with what it reads, and sends that back with its write. The
service locks the row, then calls `check_version`.
"""

import hashlib

from django.http import Http404

from accounts.errors import Refused

Version = int | str


class Conflict(Refused):
    """What the write would replace has changed since its sender read it."""

    def __init__(self, message: str, version: Version) -> None:
        super().__init__(message)
        self.version = version  # the present one, for a sender who has now been shown it


class Gone(Refused, Http404):
    """What the write concerns was deleted after its request began. Uncaught, it is a 404."""


def version_of(*content: object) -> str:
    """A version for what has no counter: a hash of the content's `repr`."""
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16]


def check_version(seen: Version | None, present: Version, message: str) -> None:
    """Raises `Conflict` unless the versions agree. None is for a caller that read nothing."""
    if seen is not None and str(seen) != str(present):
        raise Conflict(message, present)
