"""A student's own pages: their work, each task, and the feedback on each draft."""

from datetime import datetime

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import path

from accounts.access import SignedIn, for_students
from accounts.sign_in import open_enrolments
from assignments.models import Submission
from grading.feedback.changes import word_changes
from grading.feedback.progress import progress
from grading.portal import writing
from grading.portal.drafts import Draft, Stage, draft_of, visible_submissions
from grading.portal.overview import Standing, standings_of_all
from grading.portal.responding import threads
from grading.portal.transcribing import may_transcribe


@for_students
def my_work(request: SignedIn) -> HttpResponse:
    enrolments = open_enrolments(request)
    context = {"standings": standings_of_all(enrolments), "several_classes": len(enrolments) > 1}
    return render(request, "my_work/list.html", context)


@for_students
def my_assignment(request: SignedIn, assignment_id: int) -> HttpResponse:
    """The newest feedback, or the task until there is some."""
    standing = get_standing(request, assignment_id)
    drafts = visible_submissions(standing.student).filter(assignment=assignment_id)
    if found := list(drafts.select_related("release")):
        return _feedback_page(request, max(found, key=_last_news))
    return _task_page(request, standing)


@for_students
def my_task(request: SignedIn, assignment_id: int) -> HttpResponse:
    return _task_page(request, get_standing(request, assignment_id))


@for_students
def my_draft(request: SignedIn, submission_id: int) -> HttpResponse:
    return _feedback_page(request, get_draft(request, submission_id))


@for_students
def my_changes(request: SignedIn, submission_id: int) -> HttpResponse:
    return _feedback_page(request, get_draft(request, submission_id), changes=True)


def get_standing(request: SignedIn, assignment_id: int) -> Standing:
    if found := standings_of_all(open_enrolments(request), assignment_id):
        return found[0]
    raise Http404


def frame(standing: Standing) -> dict[str, object]:
    """What my_work/base.html shows on every page of an assignment."""
    student, assignment = standing.student, standing.assignment
    drafts = visible_submissions(student).filter(assignment=assignment)
    waivers = student.waivers.filter(assignment=assignment)
    return {
        "assignment": assignment,
        "excused": standing.excused,
        "closed": standing.closed,
        "drafts_left": standing.drafts_left,
        "drafts_used": standing.drafts_used,
        "handed_in": bool(standing.submissions),
        "tabs": list(drafts.values("pk", "number")),
        "waived": waivers.values_list("requirement_key", flat=True),
        "reading": writing.is_being_read(assignment, student),
        "left_out": writing.files_left_out(assignment, student),
        "upload_problem": writing.upload_problem(assignment, student),
    }


def _last_news(submission: Submission) -> datetime:
    released = hasattr(submission, "release")
    return submission.release.released_at if released else submission.created_at


def get_draft(request: SignedIn, pk: int) -> Submission:
    for student in open_enrolments(request):
        if submission := visible_submissions(student).filter(pk=pk).first():
            return submission
    raise Http404


def _task_page(request: SignedIn, standing: Standing) -> HttpResponse:
    unsent = writing.unsent_text(standing.assignment, standing.student)
    return render(request, "my_work/task.html", {**frame(standing), "unsent": unsent})


def _was_read(draft: Draft) -> bool:
    return draft.stage in (Stage.RELEASED, Stage.AUTOMATIC)


def _feedback_page(
    request: SignedIn, submission: Submission, *, changes: bool = False
) -> HttpResponse:
    standing = get_standing(request, submission.assignment_id)
    drafts = visible_submissions(standing.student).filter(assignment=standing.assignment)
    earlier = drafts.filter(number__lt=submission.number).last()
    draft, previous = draft_of(submission), draft_of(earlier) if earlier else None
    context = {
        **frame(standing),
        "draft": draft,
        "previous": previous,
        "may_transcribe": may_transcribe(submission, standing),
        "threads": threads(draft, standing),
    }
    if previous and _was_read(previous) and _was_read(draft):
        task = standing.assignment.version.task
        context["progress"] = progress(task, previous.feedback, draft.feedback)
    if changes and previous:
        context["changes"] = word_changes(previous.feedback.text, draft.feedback.text)
        return render(request, "my_work/changes.html", context)
    return render(request, "my_work/draft.html", context)


urlpatterns = [
    path("my/", my_work, name="my-work"),
    path("my/<int:assignment_id>/", my_assignment, name="my-assignment"),
    path("my/<int:assignment_id>/task/", my_task, name="my-task"),
    path("my/drafts/<int:submission_id>/", my_draft, name="my-draft"),
    path("my/drafts/<int:submission_id>/changes/", my_changes, name="my-changes"),
]
