"""A teacher sends an assignment's grades again."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, for_teachers
from assignments.access import get_assignment
from grading.web.returning import go_back
from lti.grades import send_all
from lti.models import Activity


@for_teachers
@require_POST
def send_again(request: SignedIn, assignment_id: int) -> HttpResponse:
    activity = get_object_or_404(Activity, assignment=get_assignment(request.user, assignment_id))
    send_all(activity)
    messages.success(request, f"Sending {activity.course.platform} the released grades it lacks.")
    return go_back(request, "assignment", assignment_id)


urlpatterns = [path("assignments/<int:assignment_id>/lms/send/", send_again, name="lti-send")]
