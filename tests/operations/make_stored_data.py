"""Saves this release's sample school in stored/, for every later release's tests to open.

Run it once for a release, and never again for that release:

    python -m tests.operations.make_stored_data
"""

import json
import os
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

from sourcemark import __version__
from sourcemark.cli import start_django

STORED = Path(__file__).parent / "stored"


def save(data_folder: Path, folder: Path) -> None:
    os.environ.update(SOURCEMARK_DATA_DIR=str(data_folder), DATABASE_URL="", REDIS_URL="")
    start_django()
    from sourcemark.backups.writing import save_backup
    from sourcemark.commands.migrate import migrate
    from tests.operations.sample_school import build

    migrate()
    _, code, token = build()
    folder.mkdir(parents=True, exist_ok=True)
    save_backup(folder / "backup.zip")
    (folder / "sign-ins.json").write_text(json.dumps({"code": code, "token": token}) + "\n")
    with closing(sqlite3.connect(data_folder / "sourcemark.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(data_folder / "copy")])
    with zipfile.ZipFile(folder / "data-folder.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(data_folder / "copy", "sourcemark.sqlite3")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        save(Path(scratch), STORED / __version__)
