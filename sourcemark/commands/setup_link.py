"""`sourcemark setup-link`: prints the one-time link that creates the first admin."""

import argparse

from django.conf import settings

from accounts.errors import Refused
from accounts.links import first_admin_path
from sourcemark.install.schema import pending_migrations


def main(arguments: list[str]) -> int:
    argparse.ArgumentParser(prog="sourcemark setup-link", description=__doc__).parse_args(arguments)
    if pending_migrations():
        raise Refused("The database is not ready. Run “sourcemark migrate” first.")
    if (path := first_admin_path()) is None:
        raise Refused("There is an admin already. For a lost password, use reset-link.")
    print(f"{settings.PUBLIC_URL or 'http://127.0.0.1:8000'}{path}")
    return 0
