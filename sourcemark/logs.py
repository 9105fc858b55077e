"""Logs that hold no essay text or names."""

import logging
import traceback
from typing import Any


class PrivateFormatter(logging.Formatter):
    """Gives an exception's type and frames without its message, which may quote a user's text."""

    def formatException(self, ei: Any) -> str:
        lines: list[str] = []
        error, seen = ei[1], set()
        while error is not None and id(error) not in seen:
            seen.add(id(error))
            frames = traceback.format_tb(error.__traceback__)
            lines = [*frames, f"{type(error).__module__}.{type(error).__qualname__}\n", *lines]
            error = error.__cause__ or error.__context__
        return "".join(lines).rstrip()
