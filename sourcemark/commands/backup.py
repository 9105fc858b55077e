"""`sourcemark backup`: writes everything to one file. The app can go on running."""

import argparse
import os
import sys
from pathlib import Path

from django.conf import settings

from accounts.errors import Refused
from sourcemark.backups.writing import backup_chunks, backup_name, save_backup


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="sourcemark backup", description=__doc__)
    parser.add_argument(
        "file",
        nargs="?",
        default=".",
        help="a new file, a folder (made if it ends in /), or - for standard output",
    )
    name = parser.parse_args(arguments).file
    lost: list[int] = []
    if name == "-":
        sys.stdout.buffer.writelines(backup_chunks(lost))
    else:
        lost = save_backup(path := _new_file(name))
        print(path)
    if lost:
        raise Refused(
            f"The backup is incomplete: the bucket {settings.S3_BUCKET} lacks {len(lost):,} of the "
            "files. Check SOURCEMARK_S3_BUCKET and SOURCEMARK_S3_URL."
        )
    return 0


def _new_file(name: str) -> Path:
    path = Path(name)
    if name.endswith(("/", os.sep)):
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise Refused(f"The folder {path} could not be made: {error.strerror}.") from error
    if path.is_dir():
        path /= backup_name()
    if path.exists():
        raise Refused(f"{path} exists already. Give another name, or a folder.")
    return path
