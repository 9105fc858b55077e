"""The review workspace, and the preview of what its student will see."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, for_teachers
from assignments.access import get_submission
from assignments.drafts import counted_version
from assignments.models import Submission
from grading.models import Job
from grading.queue import claiming
from grading.review.preferences import Preferences
from grading.review.revision import earlier_draft, read_replies
from grading.review.starter_comments import starter_comments
from grading.review.state import marking_of
from grading.review.workspace.navigation import Route, Walk
from grading.review.workspace.page import layers_of, review_context
from grading.web.returning import go_back


@for_teachers
def review(request: SignedIn, submission_id: int) -> HttpResponse:
    submission = get_submission(request.user, submission_id)
    if submission.opened_at is None:
        Submission.objects.filter(pk=submission.pk).update(opened_at=timezone.now())
    preferences, route = Preferences.of(request), Route.of(request)
    drafts = submission.assignment.submissions.filter(student=submission.student_id or 0)
    listed = list(drafts.order_by("number"))
    notices = submission.copy_notices.select_related("other__student")
    marking = marking_of(submission)
    context = review_context(marking, preferences, request.user) | {
        "walk": Walk(request.user, submission, route, preferences),
        "save_url": route.to(submission.pk, "review-save"),
        "preview_url": route.to(submission.pk, "review-preview"),
        "excused": submission.assignment.excusals.filter(student=submission.student_id).exists(),
        "drafts": listed,
        "counted": counted_version(listed),
        "copies": [(notice, preferences.author(notice.other)) for notice in notices],
        "earlier": earlier_draft(marking),
        "replies": read_replies(submission),
        "layers": layers_of(marking),
        "starter_comments": starter_comments(marking.assignment.version.rubric),
        "saved_comments": list(request.user.saved_comments.all()),
    }
    return render(request, "review/workspace.html", context)


@for_teachers
def preview(request: SignedIn, submission_id: int) -> HttpResponse:
    marking = marking_of(get_submission(request.user, submission_id))
    back = Route.of(request).to(submission_id)
    context = {
        "marking": marking,
        "assignment": marking.assignment,
        "author": Preferences.of(request).author(marking.submission),
        "feedback": marking.feedback(suggested=not Preferences.of(request).hide_suggestions),
        "review_url": back,
    }
    return render(request, "review/preview.html", context)


@for_teachers
@require_POST
def retry(request: SignedIn, submission_id: int) -> HttpResponse:
    submission = get_submission(request.user, submission_id)
    claiming.retry(Job.objects.filter(kind="assess", subject=submission.pk))
    return go_back(request, "review", submission.pk)


urlpatterns = [
    path("submissions/<int:submission_id>/", review, name="review"),
    path("submissions/<int:submission_id>/preview/", preview, name="review-preview"),
    path("submissions/<int:submission_id>/retry/", retry, name="review-retry"),
]
