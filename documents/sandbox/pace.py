"""How slow but healthy work, such as OCR, asks for time under `documents.sandbox.isolation`."""

from collections.abc import Callable

listeners: list[Callable[[int], None]] = []


def ask_for(seconds: int) -> None:
    """Restart the time limit at `seconds`. Does nothing where there is no limit."""
    for listener in listeners:
        listener(seconds)
