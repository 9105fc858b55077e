"""Ties an LMS's teachers, courses and links to accounts, classes and assignments."""

import secrets
from contextlib import suppress
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem
from pylti1p3.utils import add_param_to_url

from accounts.access import classrooms_of
from accounts.classes import create_class
from accounts.identities import Outsider, connect
from accounts.locks import lock_classroom
from accounts.models import Classroom, User
from assignments.models import Assignment
from grading.setup.assigning import reuse
from lti.claims import Claims
from lti.grades import send_all
from lti.models import Activity, Course, Platform
from lti.outgoing import registration_of

_KEY = "activity"  # the custom parameter
_PAGE_SIZE = 100  # Moodle pages a roster only when given a limit


@transaction.atomic
def create_teacher(outsider: Outsider) -> User:
    """Creates a teacher with no password, and with no email since the LMS has not verified it."""
    teacher = User.objects.create_user(f"lms-{secrets.token_hex(4)}", name=outsider.name)
    connect(user=teacher, outsider=outsider)
    return teacher


def find_course(platform: Platform, claims: Claims) -> Course | None:
    """The launch's course, with the roster's address brought up to date."""
    course = platform.courses.filter(context_id=claims.context.id).first()
    if course and claims.roster and (url := claims.roster.context_memberships_url):
        with suppress(ValueError):
            course.roster_url = add_param_to_url(url, "limit", _PAGE_SIZE)
            course.save(update_fields=["roster_url"])
    return course


def classes_without_a_course(teacher: User) -> QuerySet[Classroom]:
    return classrooms_of(teacher).filter(archived=False, course=None)


def create_course(
    platform: Platform, claims: Claims, teacher: User, classroom: Classroom | None = None
) -> None:
    """Ties the launch's course to this class, or to a new one, unless it has one by now."""
    if platform.courses.filter(context_id=claims.context.id).exists():
        return
    with suppress(IntegrityError), transaction.atomic():  # a co-teacher may be doing the same
        classroom = classroom or create_class(teacher=teacher, name=claims.course_name)
        platform.courses.create(context_id=claims.context.id, classroom=classroom)


def unlinked_assignments(course: Course) -> QuerySet[Assignment]:
    """The class's assignments that no link in the LMS has opened."""
    return course.classroom.assignments.exclude(activity__link_id__gt="")


def activity_for(course: Course, assignment: Assignment) -> Activity:
    return Activity.objects.get_or_create(assignment=assignment, defaults={"course": course})[0]


@transaction.atomic
def find_activity(course: Course, claims: Claims, teacher: User | None = None) -> Activity | None:
    """What the launched link opens. For a teacher, a copied link gets a copy of its assignment."""
    assert claims.link
    lock_classroom(course.classroom_id)
    chosen = None
    with suppress(ValueError):
        key = UUID(claims.parameter(_KEY))
        chosen = Activity.objects.filter(course__platform=course.platform, key=key).first()
    if chosen and chosen.course == course and not chosen.link_id:
        return attach(chosen, claims)
    if known := course.activities.filter(link_id=claims.link.id).first():
        return attach(known, claims)
    if chosen and teacher:
        copy = reuse(assignment=chosen.assignment, classroom=course.classroom, by=teacher)
        if chosen.course != course:  # last term's date would make every essay late
            Assignment.objects.filter(pk=copy.pk).update(due_at=None)
        return attach(activity_for(course, copy), claims)
    return None


@transaction.atomic
def attach(activity: Activity, claims: Claims) -> Activity:
    """Makes the launched link this activity's, and sends any grades that lacked a column."""
    assert claims.link
    # A teacher may have pointed the link at another prompt. The old one then sends no more.
    activity.course.activities.filter(link_id=claims.link.id).exclude(pk=activity.pk).delete()
    before = activity.link_id, activity.column_url
    activity.link_id = claims.link.id
    if claims.grades and claims.grades.lineitem:
        activity.column_url, activity.scopes = claims.grades.lineitem, claims.grades.scope
    activity.save()
    if (activity.link_id, activity.column_url) != before:
        activity.grades.all().delete()  # none of them is in this column
        send_all(activity)
    return activity


def reply_with(activity: Activity, claims: Claims, launch_url: str) -> str:
    """The signed message that tells the LMS which assignment the teacher chose."""
    assert claims.choosing
    assignment = activity.assignment
    column = LineItem().set_score_maximum(assignment.points_possible).set_label(assignment.title)
    resource = DeepLinkResource().set_title(assignment.title).set_url(launch_url)
    resource.set_lineitem(column).set_custom_params({_KEY: activity.key.hex})
    registration = registration_of(activity.course.platform)
    link = DeepLink(registration, claims.deployment, {"data": claims.choosing.data})
    message = link.get_message_jwt([resource])
    item = resource.to_dict() | {"window": {"targetName": "_blank"}}  # spares everyone a click
    message["https://purl.imsglobal.org/spec/lti-dl/claim/content_items"] = [item]
    given = {claim: value for claim, value in message.items() if value is not None}
    return str(link.encode_jwt(given))  # type: ignore[no-untyped-call]
