"""`sourcemark migrate`: creates or upgrades the database. SQLite is backed up first."""

import argparse
import sys

from django.core.management import call_command
from django.db import ProgrammingError, connection
from django.db.migrations.exceptions import MigrationSchemaMissing

from accounts.errors import Refused
from grading.submissions.regrading import regrade_outdated
from lti.keys import current_key
from sourcemark.backups.upgrades import save_upgrade_backup
from sourcemark.install.schema import applied_migrations, from_a_later_release, pending_migrations


def migrate() -> None:
    applied = applied_migrations()
    if from_a_later_release(applied):
        raise Refused("A later release of Sourcemark made this database. Upgrade this copy.")
    if pending_migrations():
        if applied and connection.vendor == "sqlite":
            print(f"Backed up before upgrading: {save_upgrade_backup()}", file=sys.stderr)
        try:
            call_command("migrate", interactive=False, verbosity=0)
        except (MigrationSchemaMissing, ProgrammingError) as error:
            cause = str(error).partition("\n")[0]
            raise Refused(f"{cause}. Does the user in DATABASE_URL own the database?") from error
    current_key()  # made now, so that the first backup holds it
    if count := regrade_outdated():
        print(f"Essays to be read again by this release’s models: {count:,}.", file=sys.stderr)


def main(arguments: list[str]) -> int:
    argparse.ArgumentParser(prog="sourcemark migrate", description=__doc__).parse_args(arguments)
    migrate()
    return 0
