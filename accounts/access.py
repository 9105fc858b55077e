"""Who may open a page. Every view states a rule, and finds its objects through a lookup."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404

from accounts.models import Classroom, Student, User

View = Callable[..., HttpResponseBase]


class SignedIn(HttpRequest):
    user: User


def _rule(name: str, allows: Callable[[User], bool] | None) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if allows:
                if not request.user.is_authenticated:
                    sign_in_page = "student-sign-in" if name == "students" else "sign-in"
                    return redirect_to_login(request.get_full_path(), sign_in_page)
                if not allows(request.user):
                    if request.user.is_launched_admin and name != "students":
                        messages.info(request, "For that page, sign in here, not from your LMS.")
                        return redirect_to_login(request.get_full_path(), "sign-in")
                    raise PermissionDenied
            return view(request, *args, **kwargs)

        guarded.access = name  # type: ignore[attr-defined]
        return guarded

    return decorate


for_anyone = _rule("anyone", None)
for_users = _rule("users", lambda user: True)
for_students = _rule("students", lambda user: user.is_student)
for_teachers = _rule("teachers", lambda user: user.is_teacher)
# An admin's email or API token would lead back to the powers that a launch withholds.
for_account_holders = _rule("teachers", lambda user: user.is_teacher and not user.is_launched_admin)
for_admins = _rule("admins", lambda user: user.is_admin)


def classrooms_of(teacher: User) -> QuerySet[Classroom]:
    """The classes that they teach. Being an admin gives no way into a colleague's."""
    return Classroom.objects.filter(teachers=teacher)


def get_classroom(teacher: User, pk: int) -> Classroom:
    return get_object_or_404(classrooms_of(teacher), pk=pk)


def get_student(teacher: User, pk: int) -> Student:
    students = Student.objects.select_related("classroom")
    return get_object_or_404(students, pk=pk, classroom__teachers=teacher)
