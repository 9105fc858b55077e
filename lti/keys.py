"""Our own signing key: made once, published to platforms, and rotated by an admin."""

from datetime import timedelta
from functools import lru_cache
from typing import Any

from cryptography.hazmat.primitives.serialization import load_pem_private_key
from django.db import transaction
from django.utils import timezone
from pylti1p3.dynamic_registration import generate_key_pair
from pylti1p3.registration import Registration

from lti.models import ToolKey

OVERLAP = timedelta(hours=1)  # longer than anything that we sign lasts


def current_key() -> ToolKey:
    """The key that signs, which is made if there is none."""
    return ToolKey.objects.order_by("pk").last() or _new_key()


@transaction.atomic
def rotate_key() -> None:
    """Signs with a new key from now on. Its forerunner is published for `OVERLAP` longer."""
    ToolKey.objects.exclude(pk=current_key().pk).delete()
    _new_key()


def key_set() -> dict[str, object]:
    """The public keys, as a JSON Web Key Set."""
    current = current_key()
    keys = ToolKey.objects.all() if current.created_at > timezone.now() - OVERLAP else [current]
    return {"keys": [Registration.get_jwk(key.public_pem) for key in keys]}


@lru_cache(maxsize=1)
def loaded(private_pem: str) -> Any:
    """The private key, ready to sign. Reading one takes far longer than signing with it."""
    return load_pem_private_key(private_pem.encode(), password=None)


def _new_key() -> ToolKey:
    private_pem, public_pem = generate_key_pair(2048)
    return ToolKey.objects.create(private_pem=private_pem, public_pem=public_pem)
