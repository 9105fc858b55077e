"""`sourcemark backup`: writes everything to one file. The app can go on running."""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from django.conf import settings
from django.db import OperationalError, connection

from accounts.errors import Refused
from assignments.storage import disk_problem
from sourcemark.backups.writing import backup_chunks, backup_name, save_backup
from sourcemark.install.schema import applied_migrations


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
        with _database_opened(spare=None):
            sys.stdout.buffer.writelines(backup_chunks(lost))
    else:
        path = _new_file(name)
        with _database_opened(spare=path.parent):
            lost = save_backup(path)
        print(path)
    if lost:
        raise Refused(
            f"The backup is incomplete: the bucket {settings.S3_BUCKET} lacks {len(lost):,} of the "
            "files. Check SOURCEMARK_S3_BUCKET and SOURCEMARK_S3_URL."
        )
    return 0


@contextmanager
def _database_opened(*, spare: Path | None) -> Iterator[None]:
    """Opens the database, or a copy in `spare` if SQLite cannot open it on an unwritable disk.

    Nothing else can have the database open either, so the copy is whole.
    """
    with ExitStack() as stack:
        try:
            applied_migrations()
        except OperationalError as error:
            if not disk_problem():
                raise
            connection.close()
            database = Path(connection.settings_dict["NAME"])
            try:
                folder = stack.enter_context(tempfile.TemporaryDirectory(dir=spare))
                for file in (database, Path(f"{database}-wal")):
                    if file.exists():
                        shutil.copyfile(file, Path(folder, file.name))
            except OSError:
                raise Refused("The disk cannot be written to. Back up to another one.") from error
            connection.settings_dict["NAME"] = Path(folder, database.name)
            stack.callback(connection.close)
        yield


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
