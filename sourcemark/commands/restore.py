"""`sourcemark restore`: loads a backup from this release or an earlier one. Stop the app first."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.conf import settings
from django.utils.timezone import localtime

from accounts.errors import Refused
from sourcemark.backups.restoring import restore


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="sourcemark restore", description=__doc__)
    parser.add_argument("file", help="a backup, or - for standard input")
    parser.add_argument("--replace", action="store_true", help="delete what the database holds")
    parser.add_argument("--incomplete", action="store_true", help="even if it lacks some files")
    options = parser.parse_args(arguments)
    try:
        with _opened(options.file) as source:
            manifest = restore(
                source=source, replace=options.replace, incomplete=options.incomplete
            )
    except OSError as error:
        raise Refused(f"{options.file} could not be read: {error.strerror}.") from error
    print(f"Restored the backup of {localtime(manifest.made_at):%Y-%m-%d %H:%M}.")
    return 0


@contextmanager
def _opened(name: str) -> Iterator[IO[bytes]]:
    if name != "-":
        with Path(name).open("rb") as file:
            yield file
        return
    with tempfile.TemporaryFile(dir=settings.DATA_DIR) as copy:  # a zip is read from its end
        shutil.copyfileobj(sys.stdin.buffer, copy)
        yield copy
