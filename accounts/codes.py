"""Students' sign-in codes. Only a hash is kept, so a code is shown once."""

import hashlib
import secrets
import unicodedata
from textwrap import wrap

from django.db import transaction

from accounts.enrolments import person_of
from accounts.models import Student, User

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
    """Replaces this enrolment's code, and signs the student out everywhere."""
    _sign_out(person_of(student))
    code = "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))
    student.code_digest = _digest(code)
    student.save(update_fields=["code_digest"])
    return "-".join(wrap(code, 4))


@transaction.atomic
def revoke_code(*, student: Student) -> None:
    """Stops this enrolment's code, and signs the student out everywhere."""
    user = person_of(student)
    if user.identities.exists() or user.enrolments.count() > 1:
        _sign_out(user)
    else:  # the user was only there for the code
        student.user = None
        user.delete()
    student.code_digest = None
    student.save(update_fields=["code_digest"])


def student_for(typed: str) -> Student | None:
    found = Student.objects.filter(code_digest=_digest(normalised(typed)), user__is_active=True)
    return found.select_related("user").first()


def _sign_out(user: User) -> None:
    user.set_unusable_password()  # a fresh random value, and sessions are tied to the old one
    user.save(update_fields=["password"])


def _digest(code: str) -> str:
    # A code is looked up by its hash, so the salt is fixed. It is not SECRET_KEY, so that a
    # backup restored on another server keeps every code working.
    return hashlib.pbkdf2_hmac("sha256", code.encode(), b"sourcemark code", _ROUNDS).hex()
