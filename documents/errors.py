"""What reading a file can raise."""

from collections.abc import Iterator
from contextlib import contextmanager

from documents.pictures import Picture


class Unreadable(Exception):
    """A file cannot be read. The message gives the cause and what to do about it."""


class UnreadablePicture(Unreadable):
    """A picture or scan holds no typed text, but a person can still mark from it."""

    def __init__(self, message: str, pictures: tuple[Picture, ...] = ()) -> None:
        super().__init__(message)
        self.pictures = pictures


@contextmanager
def damage_reported(what: str) -> Iterator[None]:
    """Report any parser's error as a damaged file.

    Parsers fail on a damaged file in more ways than they document, and all mean the same.
    """
    try:
        yield
    except (Unreadable, ImportError):
        raise
    except Exception as error:
        raise Unreadable(
            f"The {what} is damaged or was not downloaded completely. "
            "Download or save it again, and upload the new copy."
        ) from error
