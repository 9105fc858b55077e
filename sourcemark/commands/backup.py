"""`sourcemark backup`: writes everything to one file. The app can go on running."""

import argparse
import sys
from pathlib import Path

from accounts.errors import Refused
from sourcemark.backups.writing import backup_chunks, backup_name, save_backup


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="sourcemark backup", description=__doc__)
    parser.add_argument(
        "file", nargs="?", default=".", help="a new file, a folder, or - for standard output"
    )
    name = parser.parse_args(arguments).file
    if name == "-":
        sys.stdout.buffer.writelines(backup_chunks())
        return 0
    path = Path(name) / backup_name() if Path(name).is_dir() else Path(name)
    if path.exists():
        raise Refused(f"{path} exists already. Give another name, or a folder.")
    save_backup(path)
    print(path)
    return 0
