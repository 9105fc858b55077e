"""What a teacher should know before handing back: where a file would not hold what they expect."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from assignments.models import Assignment
from grading.exports.grades import Result
from grading.intake.matching import items_of
from grading.models import UploadItem
from grading.review.status import NEWER


@dataclass(frozen=True)
class Caution:
    """A warning. `about` pairs each student concerned with the route and id of a page to open."""

    text: str
    about: list[tuple[Result, str, int]]


def cautions(assignment: Assignment, results: Sequence[Result]) -> list[Caution]:
    by_student = {result.student.pk: result for result in results if not result.excused}
    confirmed = [(result, result.marking) for result in results if result.marking]
    newer = assignment.submissions.filter(NEWER, counts=False).order_by("number")
    latest = dict(newer.values_list("student", "pk"))
    since = assignment.submissions.filter(
        student=OuterRef("student"), upload_items__upload__gt=OuterRef("upload")
    )
    unread = items_of(assignment).filter(~Exists(since), outcome=UploadItem.Outcome.FAILED)
    failed = dict(unread.values_list("student", "upload"))
    found = [
        Caution(
            "Still being graded, so their feedback has no highlights yet:",
            [(r, "review", m.submission.pk) for r, m in confirmed if m.being_graded],
        ),
        Caution(
            "Could not be graded, so their feedback has only what you marked:",
            [(r, "review", m.submission.pk) for r, m in confirmed if m.job and not m.being_graded],
        ),
        Caution(
            "You changed a score and did not confirm it, so the earlier score is handed back:",
            [(r, "review", m.submission.pk) for r, m in confirmed if m.edits.pending_scores],
        ),
        Caution(
            "There is a newer draft, but an earlier one still counts and is what gets handed back:",
            [(r, "review", latest[r.student.pk]) for r, _ in confirmed if r.student.pk in latest],
        ),
        Caution(
            "A file could not be read, so nothing in it has been marked:",
            [(r, "upload-report", failed[key]) for key, r in by_student.items() if key in failed],
        ),
    ]
    return [caution for caution in found if caution.about]


def unread_files_of_nobody(assignment: Assignment) -> list[int]:
    """The upload of each file that could not be read and names no student."""
    failed = items_of(assignment).filter(outcome=UploadItem.Outcome.FAILED, student=None)
    return list(failed.filter(upload__anchors=False).values_list("upload", flat=True))
