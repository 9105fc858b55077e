"""Bytes to text."""

from collections.abc import Sequence

import chardet

from documents.errors import Unreadable

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
EAST_ASIAN = ("cp932", "gb18030", "cp949")
# What Notepad and Excel save in. Central Europe's is left out: it would turn Peña into Peńa.
_WINDOWS = ("latin-1", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1258")
_SAVED_AS = (*UNICODE, *_WINDOWS, *EAST_ASIAN, "mac_roman", "cp850")
NOT_TEXT = (
    "This is not a kind of file that can be read. "
    "Save it as Word (.docx), PDF or plain text (UTF-8) and upload that."
)


def decode(data: bytes, encodings: Sequence[str] = _SAVED_AS) -> str:
    """The text in `data`. Raises `Unreadable` if it is text in none of `encodings`."""
    found = chardet.detect(
        data, include_encodings=encodings, max_bytes=len(data) + 1, no_match_encoding=None
    )
    try:
        return data.decode(found["encoding"] or "undefined")
    except UnicodeError as error:
        raise Unreadable(NOT_TEXT) from error
