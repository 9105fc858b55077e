"""Students' sign-in codes. Only a hash is kept, so a code is shown once."""

import hashlib
import secrets
import unicodedata
from textwrap import wrap

from django.db import transaction

from accounts.models import Role, Student, User

# No vowels, so no words, and no letter that can be read as a digit. Twelve of these are 57 bits.
ALPHABET = "0123456789CDFGHJKMNPQRTVWXY"
LENGTH = 12
_LOOK_ALIKES = str.maketrans("OILZSBU", "011258V")
_ROUNDS = 5_000  # slows a search of a stolen backup, yet a whole class takes a moment


def normalised(typed: str) -> str:
    letters = unicodedata.normalize("NFKC", typed).upper().translate(_LOOK_ALIKES)
    return "".join(filter(str.isalnum, letters))


@transaction.atomic
def issue_code(*, student: Student) -> str:
    """A new code. The old one stops working, and the student is signed out everywhere."""
    user = Student.objects.select_for_update().get(pk=student.pk).user
    user = user or User(username=f"student-{secrets.token_hex(8)}", role=Role.STUDENT)
    user.set_unusable_password()  # a fresh random value, and sessions are tied to the old one
    user.save()
    code = "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))
    student.user, student.code_digest = user, _digest(code)
    student.save(update_fields=["user", "code_digest"])
    return "-".join(wrap(code, 4))


@transaction.atomic
def revoke_code(*, student: Student) -> None:
    User.objects.filter(student=student).delete()
    student.user = student.code_digest = None
    student.save(update_fields=["user", "code_digest"])


def user_for_code(typed: str) -> User | None:
    return User.objects.filter(
        student__code_digest=_digest(normalised(typed)), is_active=True
    ).first()


def _digest(code: str) -> str:
    # A code is looked up by its hash, so the salt is fixed. It is not SECRET_KEY, so that a
    # backup restored on another server keeps every code working.
    return hashlib.pbkdf2_hmac("sha256", code.encode(), b"sourcemark code", _ROUNDS).hex()
