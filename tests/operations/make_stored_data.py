"""Saves what this release stores in stored/, for every later release's tests to open.

Run it once for a release, when its version and its weights are final:

    python -m tests.operations.make_stored_data [FOLDER]
"""

import json
import os
import sqlite3
import sys
import tempfile
import zipfile
from contextlib import chdir, closing
from pathlib import Path
from shutil import copytree
from unittest import mock

import msgspec

from sourcemark import __version__
from sourcemark.cli import start_django
from tests.operations.stored_models import trained_shares
from tests.tiny_reader import build_tiny_reader, write_sevens

STORED = Path(__file__).parent / "stored"
# Every other table must have a row. These are Django's own, or hold what lasts an hour or so.
MAY_BE_EMPTY = {
    *("auth_group", "auth_group_permissions"),
    *("accounts_user_groups", "accounts_user_user_permissions"),
    *("accounts_attempt", "accounts_link", "grading_articlefile", "grading_trial"),
}


def save_school(data_folder: Path, folder: Path) -> None:
    for name in [name for name in os.environ if name.startswith("SOURCEMARK_")]:
        del os.environ[name]
    os.environ.update(SOURCEMARK_DATA_DIR=str(data_folder), DATABASE_URL="", REDIS_URL="")
    start_django()
    from django.test import Client

    from assignments.files import read_file
    from assignments.prompt_files import export_prompts
    from sourcemark.backups.writing import save_backup
    from sourcemark.commands.migrate import migrate
    from tests.operations import sample_school, second_school

    migrate()
    assignment, rubric = second_school.build()  # first, since it runs every queued grading job
    _, code, token = sample_school.build()
    write_json(folder / "sign-ins.json", {"code": code, "token": token})
    (folder / "prompts.json").write_bytes(export_prompts([assignment.version]))
    api = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})
    write_json(folder / "rubric.json", api.get(f"/api/v1/rubrics/{rubric.pk}/").json())
    scorer = assignment.version.prompt.scorers.get()
    drafts = assignment.submissions.order_by("pk")
    essays = [draft.assessment.findings(draft.text) for draft in drafts]
    shares = trained_shares(read_file(scorer.weights), essays)
    write_json(
        folder / "scorer.json", {"file": scorer.weights_id, "essays": essays, "shares": shares}
    )

    save_backup(folder / "backup.zip")
    with zipfile.ZipFile(folder / "backup.zip") as backup:
        rows = json.loads(backup.read("manifest.json"))["rows"]
    empty = {table for table, count in rows.items() if not count} - MAY_BE_EMPTY
    assert not empty, f"Give the schools a row in {sorted(empty)}."
    with closing(sqlite3.connect(data_folder / "sourcemark.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(data_folder / "copy")])
    with zipfile.ZipFile(folder / "data-folder.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(data_folder / "copy", "sourcemark.sqlite3")


def save_adapter(scratch: Path, folder: Path) -> None:
    """Tunes a tiny reader, which is saved too, since an adapter fits only its own."""
    from mlcore.hub import ADAPTER_FILE
    from mlcore.training.reader import tuning
    from mlcore.training.reader.command import tune_main

    # An adapter names its reader's folder, so the path is relative.
    with chdir(scratch), mock.patch.object(tuning, "model_written_cases", list):
        reader, essays = build_tiny_reader("reader"), write_sevens(Path("sevens.json"))
        options = ["--reader", str(reader), "--out", "weights", "--learning-rate", "0.005"]
        assert tune_main([str(essays), *options, "--epochs", "12"]) == 0
        with zipfile.ZipFile(folder / "adapter.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for file in [Path("weights", ADAPTER_FILE), *sorted(reader.iterdir())]:
                archive.write(file)


def write_json(path: Path, content: object) -> None:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(content)) + b"\n")


def refuse_local_paths(folder: Path, *paths: Path) -> None:
    for file in folder.iterdir():
        contents = [file.read_bytes()]
        if file.suffix == ".zip":
            with zipfile.ZipFile(file) as archive:
                contents = list(map(archive.read, archive.namelist()))
        for path in paths:
            assert not any(bytes(path) in one for one in contents), f"{file.name} names {path}."


def main(target: Path) -> None:
    if target.exists():
        sys.exit(f"{target} exists, and what a release stored is never changed.")
    with tempfile.TemporaryDirectory() as name:
        scratch, made = Path(name), Path(name, "made")
        made.mkdir()
        save_school(scratch, made)
        save_adapter(scratch, made)
        refuse_local_paths(made, scratch, STORED.parents[2].resolve(), Path.home() / ".cache")
        copytree(made, target)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else STORED / __version__)
