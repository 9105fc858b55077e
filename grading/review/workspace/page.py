"""What the workspace's templates are given."""

from typing import Any

from grading.feedback.content import Met, Remark
from grading.feedback.next_steps import MAX_STEPS
from grading.feedback.plain_text import feedback_text
from grading.review.preferences import Preferences
from grading.review.standings import standings
from grading.review.state import Marking
from mlcore.findings import Use

USES = {Use.QUOTATION: "Quotation", Use.PARAPHRASE: "Paraphrase", Use.COPIED: "Copied, unmarked"}
VERDICTS = {Met.YES: "Met", Met.PARTLY: "Partly", Met.NO: "Missing"}


def review_context(marking: Marking, preferences: Preferences) -> dict[str, Any]:
    """Enough for every part of the page that a save can change."""
    feedback, assignment = marking.feedback(), marking.assignment
    text, task = feedback.text, assignment.version.task
    missing = [line for line in feedback.requirements if line.met == Met.NO]
    used = marking.points_used()
    return {
        "marking": marking,
        "submission": marking.submission,
        "assignment": assignment,
        "version": assignment.version,
        "preferences": preferences,
        "author": preferences.author(marking.submission),
        "feedback": feedback,
        "standings": standings(marking, preferences),
        "evidence": [(span, text[span.start : span.end]) for span in feedback.evidence],
        "points": list(zip(map(task.quote, assignment.points), used, strict=True)),
        "points_used": used.count(True),
        "points_missed": used.count(False),
        "evidence_known": marking.assessment or marking.edits.evidence is not None,
        "met": sum(line.met == Met.YES for line in feedback.requirements),
        "owed": sum(line.met != Met.WAIVED for line in feedback.requirements),
        "not_found": [line for line in missing if line.confidence is not None],
        "missing": [line for line in missing if line.confidence is None],
        "unreleased": marking.unreleased(feedback),
        "steps": [*feedback.steps, *[Remark("")] * MAX_STEPS][:MAX_STEPS],
        "feedback_text": feedback_text(feedback),
        "uses": USES,
        "verdicts": VERDICTS,
    }
