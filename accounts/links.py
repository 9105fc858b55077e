"""One-time links: the first admin's, invitations and password resets."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts.errors import Refused
from accounts.models import Link, Role, User
from accounts.tokens import digest

LIFETIME = timedelta(days=7)


def first_admin_path() -> str | None:
    """Makes a link that creates an admin, unless there is one, and returns its path."""
    return None if _has_admin() else _issue(None)


@transaction.atomic
def password_path(*, user: User) -> str:
    """Makes a link that sets a password, replacing any earlier link, and returns its path."""
    if not user.is_active:
        raise Refused(f"{user}’s account is deactivated. An admin must reactivate it first.")
    user.links.all().delete()
    return _issue(user)


def find_link(secret: str) -> Link | None:
    link = Link.objects.filter(digest=digest(secret), expires_at__gt=timezone.now()).first()
    usable = link and (link.user.is_active if link.user else not _has_admin())
    return link if usable else None


def consume(link: Link) -> None:
    """Deletes the link. Call it where the password is set: of two who race, one is refused."""
    if not Link.objects.filter(user=link.user).delete()[0]:
        raise Refused("This link has just been used.")


def _has_admin() -> bool:
    return User.objects.filter(role=Role.ADMIN).exists()


def _issue(user: User | None) -> str:
    secret = secrets.token_urlsafe(24)
    Link.objects.create(user=user, digest=digest(secret), expires_at=timezone.now() + LIFETIME)
    return reverse("welcome", args=[secret])
