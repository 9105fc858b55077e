"""A class's roster, from the LMS. Where someone may be on it already, the teacher is asked."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from pylti1p3.names_roles import NamesRolesProvisioningService

from accounts.classes import MAX_ROSTER
from accounts.enrolments import ACCOMMODATIONS
from accounts.errors import Refused
from accounts.identities import Outsider, connect_student, user_for
from accounts.locks import lock_classroom
from accounts.models import Student
from documents.cleaning import clean_line
from documents.identity.names import name_words, same_name
from grading.students.reassign import leavers_from, move_student, remove_student
from lti.claims import Claims, Member, Person, studies
from lti.grades import send_all
from lti.models import Course, Newcomer
from lti.outgoing import Connector, platform_errors

_MOST_PAGES = 200
_LASTING_IDS = ("canvas_id", "sis_id")


@dataclass(frozen=True)
class Changes:
    joined: int
    left: int


def linked(course: Course) -> QuerySet[Student]:
    """Those on the roster whom the LMS knows."""
    return course.classroom.students.filter(user__identities__issuer=course.platform.issuer)


def unlinked(course: Course) -> QuerySet[Student]:
    return course.classroom.students.exclude(pk__in=linked(course))


def refresh(course: Course) -> Changes:
    """Adds those who have joined the course, and removes those who have left, with their work.

    Nothing changes unless every page of the LMS's list was read.
    """
    listed = {
        member.user_id: _newcomer(
            course, member.user_id, member, sis_id=member.lis_person_sourcedid
        )
        for member in _members(course)
        if member.status == "Active" and studies(member.roles)
    }
    if len(listed) > MAX_ROSTER:
        raise Refused(f"A class can have {MAX_ROSTER:,} students. This course has {len(listed):,}.")
    with transaction.atomic():
        lock_classroom(course.classroom_id)
        known = dict(linked(course).values_list("user__identities__subject", "pk"))
        new = [one for subject, one in listed.items() if subject not in known]
        course.newcomers.exclude(subject__in=[one.subject for one in new]).delete()
        joined = _admit(course, new)
        course.roster_read_at = timezone.now()
        course.save(update_fields=["roster_read_at"])
        gone = [pk for subject, pk in known.items() if subject not in listed]
        for student in Student.objects.filter(pk__in=gone).order_by("pk"):
            remove_student(student=student)
    return Changes(joined, len(gone))


@transaction.atomic
def admit_launched(course: Course, claims: Claims) -> Student:
    """The enrolment of a student who has launched, which is made if they are plainly new."""
    lock_classroom(course.classroom_id)
    newcomer = _newcomer(course, claims.sub, claims, canvas_id=claims.parameter("canvas_id"))
    if _enrolment(newcomer) is None:
        _admit(course, [newcomer])
    if (student := _enrolment(newcomer)) is None:
        raise Refused(
            "Your teacher needs to confirm which student on their class list you are. "
            "Tell them that you are waiting, and then open this again."
        )
    return student


@transaction.atomic
def settle(*, newcomer: Newcomer, student: Student | None) -> None:
    """Links the newcomer to this student on the roster, or else adds them to it."""
    course = newcomer.course
    lock_classroom(course.classroom_id)
    course.newcomers.filter(subject=newcomer.subject).delete()
    if _enrolment(newcomer):  # a colleague or a second click got there first
        return
    if student:
        student.lms_grades.all().delete()  # any that were sent went to someone else
    student = student or _new_enrolment(newcomer)
    connect_student(student=student, outsider=_outsider(newcomer))
    blank = [field for field in ("email", *_LASTING_IDS) if not getattr(student, field)]
    for field in blank:
        setattr(student, field, getattr(newcomer, field))
    student.save(update_fields=blank)
    for activity in course.activities.filter(assignment__submissions__student=student).distinct():
        send_all(activity, [student.pk])


def suggestion(newcomer: Newcomer, students: Sequence[Student]) -> Student | None:
    """The only student who has the newcomer's name or one of their ids."""
    alike = [
        student
        for student in students
        if _share_an_id(newcomer, student, "email") or same_name(newcomer.name, student.name)
    ]
    return alike[0] if len(alike) == 1 else None


def _members(course: Course) -> list[Member]:
    if not course.roster_url:
        raise Refused(
            f"{course.platform} has not offered its class list. Open an assignment from there. "
            "If that does not help, its admin must allow Sourcemark the names and roles service."
        )
    members: list[Member] = []
    url: str | None = course.roster_url
    service = NamesRolesProvisioningService(Connector(course.platform), {})
    with platform_errors(course.platform):
        for _ in range(_MOST_PAGES):
            page = service.get_nrps_data(url)
            members += msgspec.convert(page["body"]["members"], list[Member])
            if not (url := page["next_page_url"]):
                return members
    raise Refused(f"The class list in {course.platform} has more than {_MOST_PAGES} pages.")


def _admit(course: Course, newcomers: Sequence[Newcomer]) -> int:
    """Links or adds each newcomer, or leaves them waiting. Returns how many are now in."""
    students = list(unlinked(course))
    waiting = set(course.newcomers.values_list("subject", flat=True))
    sure = [(n, s) for s in students for n in newcomers if _surely_one(n, s)]
    pairs = {n.subject: s for n, s in sure if sum(m is n or t == s for m, t in sure) == 1}
    students = [student for student in students if student not in pairs.values()]
    words = {word for student in students for word in name_words(student.name)}
    admitted = 0
    for newcomer in newcomers:
        # Until the teacher has compared the two lists, any name could be a nickname.
        unreviewed = course.roster_read_at is None or newcomer.subject in waiting
        in_doubt = students and (
            unreviewed
            or not words.isdisjoint(name_words(newcomer.name))
            or any(_share_an_id(newcomer, student, "email") for student in students)
        )
        try:
            if newcomer.subject in pairs or not in_doubt or _returning(newcomer):
                settle(newcomer=newcomer, student=pairs.get(newcomer.subject))
                admitted += 1
                continue
        except Refused:  # such as a teacher here who is a student there: the teacher is told
            pass
        if newcomer.subject not in waiting:
            newcomer.save()
    return admitted


def _surely_one(newcomer: Newcomer, student: Student) -> bool:
    """Whether a name and a lasting id agree. Not an email, which in many LMSs anyone can set."""
    return _share_an_id(newcomer, student) and same_name(newcomer.name, student.name)


def _share_an_id(newcomer: Newcomer, student: Student, *more: str) -> bool:
    ids = ((getattr(newcomer, field), getattr(student, field)) for field in (*_LASTING_IDS, *more))
    return any(theirs and theirs.casefold() == ours.casefold() for theirs, ours in ids)


def _new_enrolment(newcomer: Newcomer) -> Student:
    classroom = newcomer.course.classroom
    if student := _returning(newcomer):
        move_student(student=student, to=classroom)
        return student
    person = user_for(_outsider(newcomer))
    others = list(person.enrolments.all()) if person else []
    switches = {name: all(getattr(one, name) for one in others) for name in ACCOMMODATIONS}
    return classroom.students.create(name=newcomer.name, **switches)


def _returning(newcomer: Newcomer) -> Student | None:
    """The newcomer's earlier enrolment, if they left this class with work."""
    person = user_for(_outsider(newcomer))
    return leavers_from(newcomer.course.classroom).filter(user=person).first() if person else None


def _enrolment(newcomer: Newcomer) -> Student | None:
    person = user_for(_outsider(newcomer))
    return person.enrolments.filter(classroom=newcomer.course.classroom).first() if person else None


def _outsider(newcomer: Newcomer) -> Outsider:
    return Outsider(newcomer.course.platform.issuer, newcomer.subject)


def _newcomer(course: Course, subject: str, person: Person, **ids: str | None) -> Newcomer:
    email = clean_line(person.email or "")[:254]
    name = person.full_name or email[:200] or f"Student {clean_line(subject)[:8]}"
    cleaned = {field: clean_line(value or "")[:100] for field, value in ids.items()}
    return Newcomer(course=course, subject=subject, name=name, email=email, **cleaned)
