"""Outside identities: who someone is to an LMS or a single sign-on provider."""

from dataclasses import dataclass

from django.db import transaction

from accounts.enrolments import join, person_of
from accounts.errors import Refused
from accounts.models import Identity, Student, User


@dataclass(frozen=True)
class Outsider:
    """Someone for whom an issuer has vouched. The name is only for display."""

    issuer: str
    subject: str
    name: str = ""


def user_for(outsider: Outsider) -> User | None:
    found = Identity.objects.filter(issuer=outsider.issuer, subject=outsider.subject)
    identity = found.select_related("user").first()
    return identity.user if identity else None


@transaction.atomic
def connect(*, user: User, outsider: Outsider) -> None:
    """Lets the identity sign in as this user. A user has one identity at most from each issuer."""
    if user.identities.filter(issuer=outsider.issuer).exclude(subject=outsider.subject).exists():
        raise Refused(f"{user} is connected to a different account there already.")
    identity, _ = Identity.objects.get_or_create(
        issuer=outsider.issuer, subject=outsider.subject, defaults={"user": user}
    )
    if identity.user != user:
        raise Refused("That account is connected to someone else here already.")


@transaction.atomic
def connect_student(*, student: Student, outsider: Outsider) -> None:
    """Gives the enrolment to whoever has this identity, alongside any classes that they have."""
    if person := user_for(outsider):
        join(student=student, person=person)
    else:
        connect(user=person_of(student), outsider=outsider)
