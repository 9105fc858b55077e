"""Signs in whoever a launch names, and sends them on."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils import timezone

from accounts.access import for_anyone
from accounts.enrolments import person_of
from accounts.errors import Refused
from accounts.identities import Outsider, connect, user_for
from accounts.models import User
from accounts.sign_in import sign_in
from lti import courses, launches, rosters
from lti.claims import Claims, is_test_student, studies, teaches
from lti.models import Launch
from lti.views.endpoints import LAUNCH_COOKIE
from lti.views.framing import refusals_shown

_USED = f"This launch has been used already, or has expired. {launches.AGAIN}"


@for_anyone
@refusals_shown
def arrive(request: HttpRequest, launch_id: int) -> HttpResponse:
    """Signs in a launch's user. It works once, and only in the browser that posted the launch."""
    nonce = request.get_signed_cookie(LAUNCH_COOKIE, default="")
    unused = Launch.objects.filter(nonce=nonce, teacher=None, expires_at__gt=timezone.now())
    if (launch := unused.filter(pk=launch_id).first()) is None:
        raise Refused(_USED)
    claims = launches.claims_of(launch)
    outsider = Outsider(launch.platform.issuer, claims.sub, claims.full_name)
    if teaches(claims.roles):
        return _teacher_arrives(request, launch, outsider)
    launch.delete()
    return _student_arrives(request, launch, claims, user_for(outsider))


def _student_arrives(
    request: HttpRequest, launch: Launch, claims: Claims, known: User | None
) -> HttpResponse:
    if is_test_student(claims.roles):
        raise Refused("Student View’s test student is kept off the class list, so cannot sign in.")
    if not studies(claims.roles):
        raise Refused("Sourcemark opens for a course’s teachers and students, and you are neither.")
    if claims.link is None:
        raise Refused("Only a teacher of the course can choose an assignment.")
    if known and known.is_teacher:
        raise Refused("You have a teacher’s account in Sourcemark, which cannot hand in work.")
    course = courses.find_course(launch.platform, claims)
    if not (course and (activity := courses.find_activity(course, claims))):
        raise Refused("This task is not ready. Ask your teacher to open it once, then try again.")
    student = rosters.admit_launched(course, claims)
    task = reverse("my-assignment", args=[activity.assignment_id])
    return sign_in(request, person_of(student), to=task, launched=True)


def _teacher_arrives(request: HttpRequest, launch: Launch, outsider: Outsider) -> HttpResponse:
    teacher = user_for(outsider) or _first_account(request, outsider)
    if teacher is None:
        context = {"outsider": outsider, "platform": launch.platform}
        return render(request, "lti/first_launch.html", context)
    if not teacher.is_teacher:
        raise Refused("You have a student’s account in Sourcemark, which cannot teach a class.")
    launch.teacher, launch.expires_at = teacher, timezone.now() + launches.TO_CHOOSE
    launch.save(update_fields=["teacher", "expires_at"])
    return sign_in(request, teacher, to=reverse("lti-set-up", args=[launch.pk]), launched=True)


@transaction.atomic
def _first_account(request: HttpRequest, outsider: Outsider) -> User | None:
    """The account that a teacher has just chosen: a new one, or the one they are signed in to."""
    choice, user = request.POST.get("account"), request.user
    if choice == "new":
        return courses.create_teacher(outsider)
    if choice == "mine" and user.is_authenticated and user.is_teacher:
        connect(user=user, outsider=outsider)
        return user
    return None


urlpatterns = [path("lti/launches/<int:launch_id>/", arrive, name="lti-arrive")]
