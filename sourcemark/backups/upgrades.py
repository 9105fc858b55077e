"""The backup that SQLite gets before it is migrated. A PostgreSQL server has its own."""

import shutil
import time
from pathlib import Path

from django.conf import settings

from sourcemark.backups.writing import backup_name, save_backup

KEPT_DAYS = 30  # no longer, since they hold what has been deleted since


def _folder() -> Path:
    return Path(settings.DATA_DIR) / "before-upgrades"


def save_upgrade_backup() -> Path:
    _folder().mkdir(exist_ok=True)
    path = _folder() / backup_name()
    save_backup(path)
    return path


def delete_upgrade_backups() -> None:
    shutil.rmtree(_folder(), ignore_errors=True)


def delete_old_upgrade_backups() -> None:
    for path in _folder().glob("sourcemark-*.zip"):
        if path.stat().st_mtime < time.time() - KEPT_DAYS * 86_400:
            path.unlink()
