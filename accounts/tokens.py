"""API tokens. Only a hash is kept, so a token is shown once."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from accounts.errors import Refused
from accounts.models import ApiToken, User

_NOTE_USE_EVERY = timedelta(minutes=1)  # spares most API calls a write


def digest(secret: str) -> str:
    """Hashes a secret too long to guess, without SECRET_KEY, so that backups can move servers."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create_token(*, user: User, name: str) -> str:
    if not user.is_teacher:
        raise Refused("Only teachers can have API tokens.")
    token = f"smk_{secrets.token_urlsafe(32)}"
    user.tokens.create(name=name, digest=digest(token))
    return token


def user_for_token(token: str) -> User | None:
    live = ApiToken.objects.filter(digest=digest(token), user__is_active=True)
    found, now = live.select_related("user").first(), timezone.now()
    if found is None:
        return None
    if found.last_used_at is None or now - found.last_used_at > _NOTE_USE_EVERY:
        ApiToken.objects.filter(pk=found.pk).update(last_used_at=now)
    return found.user
