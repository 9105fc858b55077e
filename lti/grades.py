"""Decides which grade each student should have in the gradebook, and queues it.

Only a release is ever sent, and a release holds only confirmed scores.
"""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from accounts.errors import Refused
from assignments.models import Submission
from grading.exports.grades import grade_out_of, overall
from grading.models import Lane, Release
from grading.queue import claiming
from grading.review.state import released_feedback
from lti.models import Activity, Grade

JOB = "send_grades"
State = Grade.State


def on_release(submissions: list[Submission], **signal: Any) -> None:
    if activity := Activity.objects.filter(assignment=submissions[0].assignment_id).first():
        due = releases_due(activity, [submission.student_id for submission in submissions])
        released = {submission.pk for submission in submissions}
        _offer(activity, [release for release in due if release.submission_id in released])


def on_withdrawal(submission: Submission, **signal: Any) -> str:
    """Stops a grade that has not gone yet, and says what stays in the gradebook."""
    grades = Grade.objects.filter(submission=submission, student=submission.student_id or 0)
    grades.update(state=State.TAKEN_BACK, reason="")
    grade = grades.first()
    if grade is None or (not grade.delivered and grade.unanswered_comment is None):
        return ""
    stays = f"Their grade of {grade.delivered} stays" if grade.delivered else "A grade may be"
    with_comment = ", with its comment," if grade.delivered_comment else ""
    gradebook = f"the {grade.activity.course.platform} gradebook{with_comment}"
    return f"{stays} in {gradebook} until you change it there or release again."


def send_all(activity: Activity, students: Iterable[int | None] | None = None) -> None:
    """Queues each released grade that the gradebook is not known to have."""
    _offer(activity, releases_due(activity, students))


def releases_due(activity: Activity, students: Iterable[int | None] | None = None) -> list[Release]:
    """For each student, the release of the draft that counts, or else of their latest released."""
    assignment = activity.assignment
    releases = Release.objects.filter(submission__assignment=assignment).exclude(
        submission__student__in=assignment.excusals.values("student")
    )
    if students is not None:
        releases = releases.filter(submission__student__in=students)
    ranked = releases.select_related("submission").order_by(
        "submission__counts", "submission__number"
    )
    sent_for: dict[int | None, int | None] = dict(
        activity.grades.values_list("student", "submission__number")
    )
    return [
        release
        for student, release in {one.submission.student_id: one for one in ranked}.items()
        # An earlier draft's grade replaces a later one's only if the teacher makes it count.
        if release.submission.counts or release.submission.number >= (sent_for.get(student) or 0)
    ]


def still_released(grades: QuerySet[Grade]) -> QuerySet[Grade]:
    return grades.filter(submission__release__isnull=False, submission__student=F("student"))


def worth(activity: Activity, release: Release) -> tuple[float, float, str]:
    """The release's points, the points possible and the comment."""
    assignment, feedback = activity.assignment, released_feedback(release)
    scores = {level.key: level.score for level in feedback.levels}
    if any(criterion.key not in scores for criterion in assignment.version.rubric):
        raise Refused("The rubric has changed. Confirm its scores and release again.")
    score, possible = overall(assignment.version.rubric, scores), assignment.points_possible
    return grade_out_of(assignment, score, possible), possible, feedback.comment


@transaction.atomic
def _offer(activity: Activity, releases: Iterable[Release]) -> None:
    queued = [_record(activity, release) for release in releases]
    if any(queued):
        # Small, so that it need not wait for a long upload to be read.
        claiming.enqueue(
            JOB, activity.pk, assignment=activity.assignment, lane=Lane.READING, size=1
        )


def _record(activity: Activity, release: Release) -> bool:
    """Makes the release the student's grade, and says whether it is waiting to be sent."""
    key: dict[str, Any] = {"activity": activity, "student_id": release.submission.student_id}
    grade = Grade.objects.filter(**key).first()
    try:
        points, out_of, comment = worth(activity, release)
        state, reason = State.WAITING, ""
    except Refused as refusal:
        points, out_of, comment, state, reason = 0, 0, "", State.REFUSED, str(refusal)
    underway = grade and grade.state in (State.WAITING, State.SENT)
    if grade and underway and grade.worth == (points, out_of, comment):
        Grade.objects.filter(pk=grade.pk).update(submission=release.submission)
        return grade.state == State.WAITING
    # Moodle compares whole seconds, and refuses a grade that is no later than the one it has.
    now = timezone.now().replace(microsecond=0)
    timestamp = max(now, grade.timestamp if grade else now) + timedelta(seconds=1)
    values = {"points": points, "out_of": out_of, "comment": comment, "timestamp": timestamp}
    progress = {"state": state, "reason": reason, "tries": 0}
    Grade.objects.update_or_create(
        **key, defaults={"submission": release.submission, **values, **progress}
    )
    return state == State.WAITING
