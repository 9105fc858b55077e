"""Shows a refusal to the user on the next page."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest

from accounts.errors import Refused


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """Ends the block at a `Refused`, and adds its words to the request's messages."""
    try:
        yield
    except Refused as refusal:
        messages.error(request, str(refusal))
