"""Setting a prompt for a class, and changing, reusing or deleting the assignment."""

from collections.abc import Iterable
from dataclasses import astuple
from datetime import datetime
from uuid import uuid4

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.forms import model_to_dict
from django.utils import timezone

from accounts.errors import Refused
from accounts.models import Classroom, User
from accounts.versions import Gone, check_version, version_of
from assignments.files import delete_unused_files
from assignments.locks import lock_assignment, lock_submissions
from assignments.models import Assignment, Prompt, PromptVersion, WorkingDraft
from documents.cleaning import clean_line
from grading.feedback.content import Edits, to_json
from grading.models import Review
from grading.review.rebase import ArticleShift, onto_version
from grading.review.services import record, save_review
from grading.scorers.learners import request_refresh, request_refresh_of_all
from grading.scorers.training import forget
from grading.setup.editors import credit
from grading.submissions.services import request_grading
from mlcore.task import Passage

MAX_STUDENT_DRAFTS = 50


@transaction.atomic
def assign(
    *,
    classroom: Classroom,
    prompt: Prompt,
    by: User,
    title: str = "",
    due_at: datetime | None = None,
    student_drafts: int = 0,
    language_marks: str = Assignment.LanguageMarks.CORRECTIONS,
    version: PromptVersion | None = None,
    also_for: Iterable[Classroom] = (),
) -> Assignment:
    """Sets a prompt, by default its newest version. Each class in `also_for` gets a section."""
    _refuse_retired(prompt)
    assignment = classroom.assignments.create(
        version=version or prompt.latest,
        teacher=by,
        title=clean_line(title) or prompt.title,
        due_at=due_at,
        student_drafts=student_drafts,
        language_marks=language_marks,
    )
    request_refresh(assignment)  # derives the main points
    for other in also_for:
        reuse(assignment=assignment, classroom=other, by=by, together=True)
    return assignment


@transaction.atomic
def reuse(
    *, assignment: Assignment, classroom: Classroom, by: User, together: bool = False
) -> Assignment:
    """Sets the same version and settings for another class, with nothing about the students.

    With `together`, the two are sections of one assignment.
    """
    _refuse_retired(assignment.version.prompt)
    copy = _locked(assignment)
    if together and copy.together is None:
        assignment.together = copy.together = uuid4()
        copy.save(update_fields=["together"])
    copy.together = copy.together if together else None
    copy.pk, copy._state.adding = None, True
    copy.classroom, copy.teacher, copy.edited_by = classroom, by, {}
    copy.save()
    request_refresh(copy)
    return copy


def settings_version(assignment: Assignment) -> str:
    due = assignment.due_at and assignment.due_at.timestamp()
    return version_of(assignment.title, due, assignment.student_drafts)


@transaction.atomic
def change_settings(
    *,
    assignment: Assignment,
    by: User,
    title: str,
    due_at: datetime | None,
    student_drafts: int,
    version: str | None = None,
) -> None:
    """Saves the settings. A new due date decides again which of students' own drafts were late."""
    present = _locked(assignment)
    check_version(
        version, settings_version(present), "The settings have changed since you opened them."
    )
    if due_at != present.due_at:
        own = assignment.submissions.filter(by_student=True)
        own.update(late=False)
        if due_at:
            own.filter(created_at__gt=due_at).update(late=True)
    assignment.title = clean_line(title) or assignment.version.prompt.title
    assignment.due_at, assignment.student_drafts = due_at, student_drafts
    settings = model_to_dict(assignment, ["title", "due_at", "student_drafts"])
    credit(present, by, settings)
    assignment.save(update_fields=list(settings))


def points_version(assignment: Assignment) -> str:
    return version_of(assignment.version_id, assignment.points)


@transaction.atomic
def set_main_points(
    *, assignment: Assignment, points: Iterable[Passage] | None, version: str | None = None
) -> None:
    """Saves the main points. With none, a worker derives them again."""
    message = "The prompt or its main points have changed. Tick the main points again."
    check_version(version, points_version(_locked(assignment)), message)
    assignment.main_points = None if points is None else sorted(map(astuple, set(points)))
    articles = dict(enumerate(assignment.version.task.articles))
    if not all(0 <= p.start < p.end <= len(articles.get(p.article, "")) for p in assignment.points):
        raise Refused("A main point lies outside the article.")
    assignment.save(update_fields=["main_points"])
    if points is None:
        request_refresh(assignment)


def unsent_drafts(assignment: Assignment) -> QuerySet[WorkingDraft]:
    return assignment.working_drafts.exclude(text="")


def work_version(assignment: Assignment) -> str:
    """The version of all that deleting an assignment would destroy."""
    return version_of(
        *assignment.submissions.values_list("pk", "revision", "review__version"),
        *unsent_drafts(assignment).order_by("pk").values_list("pk", "saved_at"),
        *assignment.uploads.order_by("pk").values_list("pk"),
    )


@transaction.atomic
def delete_assignment(*, assignment: Assignment, version: str | None = None) -> None:
    """Deletes an assignment, its essays, drafts and files, and any scorer that learnt from them."""
    _locked(assignment)
    lock_submissions(assignment.submissions.all())
    message = "Nothing was deleted: work has come in or changed since you opened this page."
    check_version(version, work_version(assignment), message)
    forget(submissions=assignment.submissions.only("pk", "assignment"))
    request_refresh_of_all(assignment)
    files = {
        *assignment.submissions.values_list("original", flat=True),
        *assignment.uploads.values_list("items__original", flat=True),
        *assignment.uploads.values_list("unread__file", flat=True),
        *assignment.uploads.values_list("unread__rest", flat=True),
    }
    assignment.delete()
    delete_unused_files(filter(None, files))


@transaction.atomic
def move_to_latest_version(*, assignment: Assignment, by: User) -> None:
    """Moves an assignment to its prompt's newest version, and grades everything again.

    Reviews stay. One that lacks a score for a new criterion reopens.
    """
    assignment = _locked(assignment)
    old, new = assignment.version, assignment.version.prompt.latest
    if old == new:
        return
    shift = ArticleShift(old.task.articles, new.task.articles)
    points = [astuple(moved) for point in assignment.points if (moved := shift.passage(point))]
    assignment.version, assignment.main_points = new, points or None
    assignment.save(update_fields=["version", "main_points"])

    submissions = lock_submissions(assignment.submissions.all())
    keys = {criterion.key for criterion in new.rubric}
    reviews = Review.objects.filter(submission__assignment=assignment)
    for review in reviews.prefetch_related("scores"):
        review.edits = to_json(onto_version(msgspec.convert(review.edits, Edits), shift, new))
        complete = keys <= {score.criterion_key for score in review.scores.all()}
        review.confirmed_at = (review.confirmed_at or timezone.now()) if complete else None
        save_review(review, by)
    for submission in submissions:
        request_grading(submission)
        record(submission, by, f"Moved to version {new.number} of the prompt")
    request_refresh(assignment)


def _locked(assignment: Assignment) -> Assignment:
    if present := lock_assignment(assignment.pk):
        return present
    raise Gone("This assignment has been deleted.")


def _refuse_retired(prompt: Prompt) -> None:
    if prompt.status == Prompt.Status.RETIRED:
        raise Refused(f"“{prompt}” has been retired. Copy it to use it again.")
