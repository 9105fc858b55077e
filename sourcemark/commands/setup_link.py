"""`sourcemark setup-link`: prints the one-time link that creates the first admin."""

import argparse

from django.conf import settings

from accounts.errors import Refused
from accounts.links import first_admin_path, password_path
from accounts.models import Role, User
from sourcemark.schema import pending_migrations


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="sourcemark setup-link", description=__doc__)
    parser.add_argument("--reset", metavar="USERNAME", help="a link to set this user's password")
    username = parser.parse_args(arguments).reset
    if pending_migrations():
        raise Refused("The database is not ready. Run “sourcemark migrate” first.")
    path = _reset_path(username) if username else first_admin_path()
    if path is None:
        raise Refused("There is an admin already. For a lost password, add --reset USERNAME.")
    print(f"{settings.PUBLIC_URL or 'http://127.0.0.1:8000'}{path}")
    return 0


def _reset_path(username: str) -> str:
    user = User.objects.exclude(role=Role.STUDENT).filter(username__iexact=username).first()
    if user is None:
        raise Refused(f"No teacher or admin has the username “{username}”.")
    return password_path(user=user)
