"""What a teacher is shown of a student's earlier draft, and of their replies."""

from dataclasses import dataclass

from django.db.models import F, QuerySet

from assignments.models import Assignment, Submission
from grading.feedback.annotations import Annotation
from grading.feedback.changes import Change, word_changes
from grading.feedback.content import Feedback
from grading.feedback.progress import Difference, Trend, progress
from grading.models import Reply, Tick
from grading.review.state import Marking, marking_of, released_feedback


@dataclass(frozen=True)
class Earlier:
    submission: Submission
    feedback: Feedback
    released: bool
    steps: list[tuple[Annotation, bool]]  # each with whether the student ticked it off
    progress: dict[Trend, list[Difference]]
    changes: list[Change]


def earlier_draft(marking: Marking) -> Earlier | None:
    """The last draft before this one that was scored, or else the one just before it."""
    this = marking.submission
    own = marking.assignment.submissions.filter(student=this.student_id or 0)
    drafts = own.filter(number__lt=this.number).order_by("number")
    if not (draft := drafts.filter(review__confirmed_at__isnull=False).last() or drafts.last()):
        return None
    before, now = marking_of(draft), marking.feedback()
    said = released_feedback(before.release) if before.release else before.feedback()
    ticks = Tick.objects.filter(submission=draft, student=draft.student_id)
    ticked = set(ticks.values_list("key", flat=True))
    seen = said if before.release else before.automatic_feedback() if draft.by_student else None
    read = before.assessment and marking.assessment
    return Earlier(
        submission=draft,
        feedback=said,
        released=bool(before.release),
        steps=[(step, step.key in ticked) for step in seen.steps] if seen else [],
        progress=progress(marking.assignment.version.task, said, now) if read else {},
        changes=word_changes(draft.text, this.text) if draft.text and this.text else [],
    )


def replies() -> QuerySet[Reply]:
    """Every reply whose essay is still its writer's."""
    return Reply.objects.filter(student=F("submission__student")).order_by("sent_at")


def with_new_replies(assignment: Assignment) -> list[Submission]:
    """One draft for each student who has a reply that no teacher has read."""
    unread = replies().filter(submission__assignment=assignment, read=False)
    found = unread.select_related("submission__student")
    return list({reply.student_id: reply.submission for reply in found}.values())


def read_replies(submission: Submission) -> list[Reply]:
    """The student's replies on all their drafts of this assignment, which now count as read."""
    own = replies().filter(
        submission__assignment=submission.assignment_id, student=submission.student_id or 0
    )
    found = list(own.select_related("submission"))
    if unread := [reply.pk for reply in found if not reply.read]:
        Reply.objects.filter(pk__in=unread).update(read=True)
    return found
