"""Teachers' accounts. Every change here leaves an admin who can sign in."""

import logging

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import QuerySet
from django.template.loader import render_to_string

from accounts.errors import Refused
from accounts.links import LIFETIME
from accounts.locks import lock_admins
from accounts.models import Role, User
from accounts.sessions import sign_out_everywhere

logger = logging.getLogger(__name__)


def staff() -> QuerySet[User]:
    return User.objects.exclude(role=Role.STUDENT).order_by("sort_name", "username")


def find_staff(login: str) -> User | None:
    """Finds a teacher by username or email, in any case."""
    # Compared here because SQLite folds only ASCII.
    for pk, *logins in staff().values_list("pk", "username", "email"):
        if login and _folded(login) in map(_folded, logins):
            return User.objects.get(pk=pk)
    return None


@transaction.atomic
def set_admin(*, user: User, admin: bool) -> None:
    if not admin:
        _check_not_last_admin(user)
    user.role = Role.ADMIN if admin else Role.TEACHER
    user.is_staff = user.is_superuser = admin
    user.save(update_fields=["role", "is_staff", "is_superuser"])


@transaction.atomic
def set_active(*, user: User, active: bool) -> None:
    """Opens or closes an account. Closing ends its sessions and tokens, and keeps its work."""
    if not active:
        _check_not_last_admin(user)
        user.links.all().delete()
    if not (active and user.is_active):  # on reopening too: release 0.1.0 only suspended them
        user.tokens.all().delete()
        sign_out_everywhere(user)
    user.is_active = active
    user.save(update_fields=["is_active"])


def email_link(*, user: User, url: str) -> bool:
    """Emails the link, and returns whether a mail server took the message."""
    if not (settings.EMAIL_URL and user.email):
        return False
    body = render_to_string(
        "accounts/link_email.txt", {"teacher": user, "url": url, "days": LIFETIME.days}
    )
    try:
        return bool(send_mail("Choose your Sourcemark password", body, None, [user.email]))
    except (OSError, ValueError) as error:  # SMTP's own errors are OSErrors
        logger.warning("An email could not be sent (%s).", type(error).__name__)
        return False


def _folded(login: str) -> str:
    return User.normalize_username(login).casefold()


def _check_not_last_admin(leaving: User) -> None:
    admins = lock_admins()
    if leaving in admins and not any(a != leaving and a.has_usable_password() for a in admins):
        raise Refused(f"{leaving} is the only admin who can sign in. Make someone else one first.")
