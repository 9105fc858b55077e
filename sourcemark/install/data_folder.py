"""The folder that holds this installation's database, queue and secret key."""

import os
import secrets
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path


def data_folder() -> Path:
    chosen = os.environ.get("SOURCEMARK_DATA_DIR")
    folder = Path(chosen).expanduser() if chosen else user_data_path("sourcemark", appauthor=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} cannot be made: {error.strerror}. Set SOURCEMARK_DATA_DIR."
        ) from error
    return folder.resolve()


def secret_key(folder: Path) -> str:
    """The key in the folder, made on first use."""
    path = folder / "secret-key"
    if not path.exists() or not path.stat().st_size:
        path.touch(mode=0o600)
        # Processes that start together may each add a line. All of them then use the first.
        with path.open("a", encoding="ascii") as file:
            file.write(f"{secrets.token_urlsafe(50)}\n")
    return path.read_text(encoding="ascii").split()[0]
