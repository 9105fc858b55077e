"""Whom a provider's token names, and whether they are an invited teacher or a rostered student."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from accounts.errors import Refused
from accounts.identities import Outsider, connect, connect_student, user_for
from accounts.models import Student, User
from accounts.sso.provider import GOOGLE, Provider
from accounts.staff import staff
from documents.cleaning import clean_line
from documents.identity.names import same_name


def identify(provider: Provider, claims: Mapping[str, Any]) -> tuple[Outsider, str]:
    """The person, with their email if the school vouches for it. Refuses anyone from outside."""
    email = clean_line(str(claims.get("email") or "")).lower()
    in_domain = email.rpartition("@")[2] in provider.domains
    if provider.tenant:
        belongs = claims.get("tid") == provider.tenant and "oid" in claims
        subject = f"{provider.tenant}:{claims.get('oid')}"
        # Microsoft's email may be anything, unless it says that the domain's owner has verified it.
        trusted = in_domain and claims.get("xms_edov") is True
    else:
        subject, trusted = str(claims["sub"]), in_domain and claims.get("email_verified") is True
        # A personal Google account can have a verified email at the school's domain.
        hosted = provider.issuer == GOOGLE or "hd" in claims
        belongs = str(claims.get("hd")).lower() in provider.domains if hosted else trusted
    if not belongs:
        raise Refused("That is not a verified account of this school. Use your school account.")
    name = clean_line(str(claims.get("name") or email or claims.get("preferred_username") or ""))
    return Outsider(provider.issuer, subject[:255], name[:200]), email if trusted else ""


def admit(outsider: Outsider, email: str) -> User | None:
    """Their user, if they have one or their email plainly finds it. Nobody new is let in."""
    user = user_for(outsider)
    if email and user is None and (user := staff().filter(email__iexact=email).first()):
        connect(user=user, outsider=outsider)
    if email and not (user and user.is_teacher):
        for student in _enrolments_with(email, user):
            with suppress(Refused):  # it belongs to someone who had the address before
                connect_student(student=student, outsider=outsider)
        user = user_for(outsider)
    if user and user.is_student and not user.enrolments.filter(classroom__archived=False).exists():
        raise Refused("You are not on the list of any current class. Ask your teacher to add you.")
    return user


def _enrolments_with(email: str, person: User | None) -> list[Student]:
    """Those with this email, unless they look like more than one person."""
    found = list(Student.objects.filter(email__iexact=email, classroom__archived=False))
    names = {one.name for one in [*found, *(person.enrolments.all() if person else ())]}
    one_name = len(names) < 2 or all(same_name(name, min(names)) for name in names)
    return found if one_name and len({one.classroom_id for one in found}) == len(found) else []
