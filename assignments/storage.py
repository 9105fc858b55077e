"""Recognises a disk that is full or read-only, so that pages and commands can name the cause."""

import errno
import os
import tempfile
from pathlib import Path

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

FULL, READ_ONLY = "is full", "is read-only"

_CAUSES = {
    **dict.fromkeys([errno.ENOSPC, errno.EDQUOT, errno.EFBIG, "SQLITE_FULL", "53100"], FULL),
    **dict.fromkeys([errno.EROFS, "SQLITE_READONLY", "25006"], READ_ONLY),
}
_PROBE_BYTES = 256 * 1024  # about what saving an essay adds to SQLite's log


def disk_problem() -> str:
    """FULL or READ_ONLY if this computer's SQLite database cannot be written, otherwise empty.

    It makes a trial write, since quotas and permissions do not show in the free space.
    """
    if connection.vendor != "sqlite":
        return ""
    database = Path(settings.DATABASES["default"]["NAME"])
    try:
        with tempfile.TemporaryFile(dir=database.parent) as probe:
            probe.write(bytes(_PROBE_BYTES))
    except OSError as error:
        return _CAUSES.get(error.errno or 0, READ_ONLY)
    return READ_ONLY if database.exists() and not os.access(database, os.W_OK) else ""


def disk_problem_behind(error: BaseException) -> str:
    """FULL or READ_ONLY if that is why a write failed, otherwise empty."""
    if isinstance(error, OSError):
        return _CAUSES.get(error.errno or 0, "")
    if not isinstance(error, DatabaseError):
        return ""
    driver = error.__cause__
    code = getattr(driver, "pgcode", None) or getattr(driver, "sqlite_errorname", "")
    return _CAUSES.get(code) or disk_problem()  # SQLite often says only "disk I/O error"


def describe(problem: str) -> str:
    return f"The disk that Sourcemark uses {problem}. Tell whoever looks after it."
