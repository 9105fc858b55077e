"""The job that posts an activity's waiting grades, and tries again when the LMS is in trouble.

Canvas adds a comment for each post, so a post whose answer was lost is looked up before it is
repeated. Both Canvas and Moodle refuse a grade older than the one that they have.
"""

import math
from datetime import timedelta

import msgspec
from django.db.models import Q, QuerySet
from django.utils import timezone
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.grade import Grade as Score
from pylti1p3.utils import add_param_to_url

from accounts.errors import Refused
from accounts.models import Identity
from grading.models import Job
from grading.queue import claiming
from grading.queue.runner import JobKind, Postponed
from lti.claims import RESULT_SCOPE, SCORE_SCOPE
from lti.grades import JOB, still_released
from lti.models import Activity, Grade
from lti.outgoing import TIMEOUT_SECONDS, Connector, PlatformError, platform_errors

KINDS = {JOB: JobKind("lti.sending.run", 4 * 3600)}  # an activity; each request is limited too
DELAYS = (5, 20, 60, 300, 900, 1800, 3600, 3600, 4 * 3600, 12 * 3600)  # seconds between tries

State = Grade.State
_NO_ATTEMPT = {"https://canvas.instructure.com/lti/submission": {"new_submission": False}}
_COMMENT_IN_DOUBT = "The comment may not have arrived. It was not repeated, in case it had."


class _Result(msgspec.Struct, rename="camel"):
    user_id: str | int
    result_score: float | None = None
    result_maximum: float | None = None
    comment: str | None = None


def run(jobs: list[Job]) -> None:
    [job] = jobs
    activity = Activity.objects.filter(pk=job.subject).first()
    if activity is None or not activity.link_id:  # its first launch will queue the grades again
        return
    sender = _Sender(activity)
    waiting = activity.grades.filter(state=State.WAITING)
    excused = activity.assignment.excusals.values("student")
    due = still_released(waiting).exclude(student__in=excused)
    waiting.exclude(pk__in=due).update(state=State.TAKEN_BACK)
    unreachable = None
    for pk in list(waiting.order_by("tries", "pk").values_list("pk", flat=True)):
        if not claiming.held(job).exists():  # a release has queued the job afresh
            return
        if grade := _take(waiting.filter(pk=pk)):
            try:
                if unreachable:  # each of the rest would wait for the same time-out
                    raise unreachable
                sender.send(grade)
            except Refused as refusal:
                _note_failure(grade, refusal)
                if isinstance(refusal, PlatformError) and refusal.status is None:
                    unreachable = refusal
            finally:
                Grade.objects.filter(pk=pk).update(posting_until=None)
    if tries := list(waiting.values_list("tries", flat=True)):
        seconds = DELAYS[max(min(tries) - 1, 0)]
        raise Postponed(f"Grades are waiting for {activity.course.platform}.", seconds=seconds)


def _take(grades: QuerySet[Grade]) -> Grade | None:
    """Claims a grade for posting, unless another worker is posting an earlier form of it."""
    now = timezone.now()
    free = grades.filter(Q(posting_until=None) | Q(posting_until__lt=now))
    found = free.first()
    # Time for two tokens, a look-up and the post.
    if found and free.update(posting_until=now + timedelta(seconds=8 * TIMEOUT_SECONDS)):
        return Grade.objects.filter(pk=found.pk).first()
    return None


def _unchanged(grade: Grade) -> QuerySet[Grade]:
    """The grade's row, unless it has been released again or taken back meanwhile."""
    return Grade.objects.filter(pk=grade.pk, timestamp=grade.timestamp, state=State.WAITING)


def _note_failure(grade: Grade, refusal: Refused) -> None:
    passing = isinstance(refusal, PlatformError) and refusal.may_pass
    state = State.WAITING if passing and grade.tries < len(DELAYS) else State.REFUSED
    _unchanged(grade).update(state=state, reason=str(refusal), tries=grade.tries + 1)


class _Sender:
    def __init__(self, activity: Activity) -> None:
        self.activity, self.platform = activity, activity.course.platform
        self.connector = Connector(self.platform)
        endpoint = {"scope": [SCORE_SCOPE], "lineitem": self.activity.column_url}
        self.service = AssignmentsGradesService(self.connector, endpoint)  # type: ignore[arg-type]

    def send(self, grade: Grade) -> None:
        """Posts the grade and records its delivery, or raises `Refused`."""
        if not (self.activity.column_url and SCORE_SCOPE in self.activity.scopes):
            raise Refused(
                f"{self.platform} takes no grades for this link. "
                "Allow that in its settings there, and open it from there again."
            )
        subject, row = self._subject(grade), Grade.objects.filter(pk=grade.pk)
        doubted, note = grade.unanswered_comment, ""
        result = None if doubted is None else self._look_up(subject)
        if result:
            if doubted and result.comment == doubted:
                grade.delivered_comment = doubted
            row.update(delivered_comment=grade.delivered_comment, unanswered_comment=None)
            doubted = None
            if _holds(result, grade):
                _note_delivery(grade)
                return
        comment = grade.comment
        if self.platform.family == "canvas" and comment in (grade.delivered_comment, doubted):
            note = _COMMENT_IN_DOUBT if comment != grade.delivered_comment else ""
            comment = ""
        with platform_errors(self.platform):
            self.connector.get_access_token([SCORE_SCOPE])  # a failure here posts nothing
        # Written first, in case this worker dies before it hears.
        if not _unchanged(grade).update(unanswered_comment=comment or doubted or ""):
            return
        try:
            self._post(grade, subject, comment)
        except Refused as refusal:
            failure = refusal if isinstance(refusal, PlatformError) else None
            if not (failure and failure.may_have_landed):
                row.update(unanswered_comment=doubted)
            # Moodle answers 409 to a repeat of a post that it took.
            if not (failure and failure.status == 409 and doubted is not None and grade.tries):
                raise
        _note_delivery(grade, note)

    def _subject(self, grade: Grade) -> str:
        theirs = Identity.objects.filter(
            issuer=self.platform.issuer, user__enrolments=grade.student_id
        )
        if identity := theirs.first():
            return identity.subject
        raise Refused(f"This student is not linked to anyone in {self.platform}.")

    def _look_up(self, subject: str) -> _Result | None:
        """What the gradebook has for this student, or None if it will not say."""
        if RESULT_SCOPE not in self.activity.scopes:
            return None
        url = self.service._add_url_path_ending(self.activity.column_url, "results")
        try:
            with platform_errors(self.platform):
                page = self.connector.make_service_request(
                    [RESULT_SCOPE],
                    add_param_to_url(url, "user_id", subject),
                    accept="application/vnd.ims.lis.v2.resultcontainer+json",
                )
                results = msgspec.convert(page["body"] or [], list[_Result])
        except PlatformError as error:
            if error.may_pass:
                raise
            return None
        return next((one for one in results if str(one.user_id) == subject), _Result(subject))

    def _post(self, grade: Grade, subject: str, comment: str) -> None:
        score = Score().set_user_id(subject).set_timestamp(grade.timestamp)
        score.set_score_given(grade.points).set_score_maximum(grade.out_of)
        score.set_activity_progress("Completed").set_grading_progress("FullyGraded")
        if comment:
            score.set_comment(comment)
        if self.platform.family == "canvas":
            score.set_extra_claims(_NO_ATTEMPT)
        with platform_errors(self.platform):
            self.service.put_grade(score)


def _holds(result: _Result, grade: Grade) -> bool:
    if result.result_score is None or (result.comment or "") != grade.comment:
        return False
    share = result.result_score / (result.result_maximum or 1)
    return math.isclose(share, grade.points / grade.out_of, abs_tol=1e-6)


def _note_delivery(grade: Grade, note: str = "") -> None:
    Grade.objects.filter(pk=grade.pk).update(
        delivered=str(grade), delivered_comment=grade.comment, unanswered_comment=None
    )
    _unchanged(grade).update(state=State.SENT, reason=note)
