"""`sourcemark reset-link`: prints a one-time link that sets a teacher's or admin's password."""

import argparse
import sys

from django.conf import settings

from accounts.errors import Refused
from accounts.links import password_path
from accounts.models import Role
from accounts.staff import find_staff, staff
from sourcemark.commands.migrate import migrate


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="sourcemark reset-link", description=__doc__)
    parser.add_argument("username", help="or email")
    login = parser.parse_args(arguments).username
    migrate()
    user = find_staff(login)
    if user is None:
        admins = ", ".join(admin.username for admin in staff().filter(role=Role.ADMIN))
        hint = f"The admins are: {admins}." if admins else "Run `sourcemark serve` to make one."
        raise Refused(f"There is no account called “{login}”. {hint}")
    print((settings.PUBLIC_URL or "http://127.0.0.1:8000") + password_path(user=user))
    if not settings.PUBLIC_URL:
        print("Change the port if you serve on another.", file=sys.stderr)
    return 0
