"""The page that shows, and changes, the id under which each student's grade goes back."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from accounts.access import SignedIn, for_teachers
from accounts.errors import Refused
from assignments.access import get_assignment
from grading.intake.lms_ids import LMS_NAMES, ids_of, set_ids
from grading.intake.roster_match import Roll
from grading.review.preferences import Preferences


@for_teachers
def lms_ids(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment, posted, refusal = get_assignment(request.user, assignment_id), request.POST, ""
    roll = Roll(assignment, leavers=True)
    if request.method == "POST":
        changes = {
            (key, lms): (seen, new.strip())
            for key in roll.students
            for lms in LMS_NAMES
            if (new := posted.get(f"{lms}-{key}")) is not None
            and new.strip() != (seen := posted.get(f"seen-{lms}-{key}", ""))
        }
        try:
            set_ids(assignment=assignment, changes=changes)
            messages.success(request, "The ids were saved.")
            return redirect("lms-ids", assignment.pk)
        except Refused as error:
            refusal = str(error)
    else:
        changes = {}
    rows = [
        (key, name, [(i, changes.get((key, i.lms), ("", i.given))[1]) for i in ids_of(roll, key)])
        for key, name in roll.names.items()
    ]
    blind = Preferences.of(request).hide_names
    context = {"assignment": assignment, "rows": rows, "refusal": refusal, "blind": blind}
    return render(request, "intake/lms_ids.html", context, status=400 if refusal else 200)


urlpatterns = [path("assignments/<int:assignment_id>/ids/", lms_ids, name="lms-ids")]
