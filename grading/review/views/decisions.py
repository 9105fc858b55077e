"""What a teacher decides with one button: release, or take back."""

from collections import Counter

from django.contrib import messages
from django.http import HttpResponse
from django.template.defaultfilters import pluralize
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, for_teachers
from accounts.errors import Refused
from assignments.access import get_assignment, get_submission
from assignments.models import Submission
from grading.review import services as reviews
from grading.review.state import markings_in
from grading.review.taking_back import withdraw_shown
from grading.web.returning import go_back
from grading.web.sections import chosen_sections


@for_teachers
@require_POST
def release(request: SignedIn, submission_id: int) -> HttpResponse:
    submission = get_submission(request.user, submission_id)
    version = request.POST.get("version", "")
    try:
        reviews.release(submission=submission, by=request.user, version=version)
    except Refused as refusal:
        messages.error(request, f"Not released. {refusal}")
    else:
        messages.success(request, "Released. The student can now see the score and feedback.")
    return go_back(request, "review", submission.pk)


@for_teachers
@require_POST
def withdraw(request: SignedIn, submission_id: int) -> HttpResponse:
    submission = get_submission(request.user, submission_id)
    try:
        copies = reviews.withdraw(
            submission=submission, by=request.user, version=request.POST.get("version", "")
        )
    except Refused as refusal:
        messages.error(request, f"Not taken back. {refusal}")
        return go_back(request, "review", submission.pk)
    messages.success(request, "Taken back. The student can no longer see it here.")
    for copy in copies:
        messages.warning(request, copy)
    drafts = submission.assignment.submissions.filter(student=submission.student_id)
    for other in drafts.filter(release__isnull=False):
        messages.warning(request, f"They can still see your marking of draft {other.number}.")
    return go_back(request, "review", submission.pk)


@for_teachers
@require_POST
def release_all(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    essays = markings_in(chosen_sections(request, assignment))
    shown = set(request.POST.get("offers", "").split())
    count = reviews.release_all(candidates=[m for m in essays if m.offer in shown], by=request.user)
    messages.success(request, f"Released {count} essay{pluralize(count)}.")
    if unseen := sum(m.to_release and not m.held_back for m in essays) - count:
        news = f"Held back {unseen} that changed after you opened the table. Look, then release."
        messages.warning(request, news)
    held = Counter(essay.held_back for essay in essays if essay.to_release and essay.held_back)
    for reason, number in held.items():
        messages.warning(request, f"Held back {number} {reason}. Release again when that is done.")
    return go_back(request, "assignment", assignment.pk)


@for_teachers
@require_POST
def withdraw_all(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    sections = chosen_sections(request, assignment)
    released = Submission.objects.filter(assignment__in=sections, release__isnull=False)
    shown = set(request.POST.get("releases", "").split())
    copies = withdraw_shown(essays=released, shown=shown, by=request.user)
    count, staying = len(copies), sum(map(bool, copies))
    messages.success(request, f"Took back {count} release{pluralize(count)}.")
    if left := released.count():
        news = f"Students can still see {left} released after you opened the table."
        messages.warning(request, f"{news} Look, then take back again.")
    if staying:
        sent = f"{staying} grade{pluralize(staying, ' stays,s stay')} in the LMS’s gradebook"
        messages.warning(request, f"{sent}, with any comment. The table shows what is there.")
    return go_back(request, "assignment", assignment.pk)


urlpatterns = [
    path("submissions/<int:submission_id>/release/", release, name="release"),
    path("submissions/<int:submission_id>/take-back/", withdraw, name="withdraw"),
    path("assignments/<int:assignment_id>/release/", release_all, name="release-all"),
    path("assignments/<int:assignment_id>/take-back/", withdraw_all, name="withdraw-all"),
]
