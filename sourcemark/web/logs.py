"""Logs that hold no essay text, names or one-time links."""

import copy
import logging
import re
import traceback
from typing import Any


class PrivateFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record = copy.copy(record)
        record.exc_text = None  # another handler may have left its own wording there
        if request := getattr(record, "request", None):
            record.msg, record.args = _about(request, getattr(record, "status_code", "")), ()
        elif record.name.startswith("waitress"):
            record.msg, record.args = re.sub(r" /.*", " a page", record.getMessage()), ()
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        """The type and the frames without the message, which may quote a user's text."""
        lines: list[str] = []
        error, seen = ei[1], set()
        while error is not None and id(error) not in seen:
            seen.add(id(error))
            frames = traceback.format_tb(error.__traceback__)
            lines = [*frames, f"{type(error).__module__}.{type(error).__qualname__}\n", *lines]
            error = error.__cause__ or error.__context__
        return "".join(lines).rstrip()


def _about(request: object, status: object) -> str:
    """Names the route's pattern, since the path itself may be a one-time link."""
    match = getattr(request, "resolver_match", None)
    return f"{status} at /{match.route}" if match else f"{status} before a route was chosen"
