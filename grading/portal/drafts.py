"""All that a student may see of their work. Their pages get nothing that did not come from here."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from django.db.models import Q, QuerySet

from accounts.models import Student
from assignments.models import Assignment, Submission
from grading.feedback.content import Feedback
from grading.models import Job
from grading.review.carrying import released_verdicts
from grading.review.state import marking_of, released_feedback


class Stage(StrEnum):
    RELEASED = "released"
    AUTOMATIC = "automatic"
    WAITING = "waiting"  # for the machine
    UNREAD = "unread"  # by the machine, which has failed or has no text to read


@dataclass(frozen=True)
class Draft:
    id: int
    number: int
    handed_in_at: datetime
    stage: Stage
    feedback: Feedback


def assignments_for(student: Student) -> QuerySet[Assignment]:
    """A student's assignments: their class's, and any from an earlier class that they wrote for."""
    return Assignment.objects.filter(
        Q(classroom=student.classroom_id)
        | Q(pk__in=student.submissions.values("assignment"))
        | Q(pk__in=student.working_drafts.values("assignment"))
    )


def visible_submissions(student: Student) -> QuerySet[Submission]:
    """The drafts that a student may see. One that a teacher uploaded may be wrongly matched,
    so it stays hidden until it is released.
    """
    shown = Q(by_student=True) | Q(release__isnull=False)
    return student.submissions.filter(shown).order_by("number", "pk")


def draft_of(submission: Submission) -> Draft:
    """What the student sees of one of their `visible_submissions`."""
    if release := getattr(submission, "release", None):
        stage, feedback = Stage.RELEASED, released_feedback(release)
    else:
        stage, feedback = _automatic(submission)
    return Draft(submission.pk, submission.number, submission.created_at, stage, feedback)


def _automatic(submission: Submission) -> tuple[Stage, Feedback]:
    marking = marking_of(submission)
    revision = marking.submission.revision
    if revision and revision.corrected_by_id:
        # A teacher's correction is an edit like any other, and waits for release.
        own = submission.revisions.filter(corrected_by=None).last()
        marking.submission.revision = own
        read = own.assessments.filter(version=marking.assignment.version).last() if own else None
        marking = replace(marking, assessment=read, job=None)
    if marking.assessment:
        told = released_verdicts(marking.submission)
        return Stage.AUTOMATIC, marking.automatic_feedback(told=told)
    owed = marking.job and marking.job.state != Job.State.FAILED
    return Stage.WAITING if owed else Stage.UNREAD, marking.as_handed_in()
