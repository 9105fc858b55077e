"""What the workspace's templates are given."""

import secrets
from typing import Any

import msgspec

from accounts.models import User
from grading.feedback.advice.steps import MAX_STEPS
from grading.feedback.annotations import EVIDENCE, LANGUAGE, NOTE, STEP, Annotation
from grading.feedback.content import Feedback, Met
from grading.feedback.highlights import marks_of
from grading.feedback.kinds import KINDS, Audience, Layer
from grading.feedback.labels import VERDICTS
from grading.feedback.plain_text import feedback_text
from grading.review.authors import choice_part, colleague
from grading.review.preferences import Preferences
from grading.review.standings import standings
from grading.review.state import Marking
from grading.review.workspace.language_panel import language_groups
from grading.review.workspace.operations import PutBack


def review_context(marking: Marking, preferences: Preferences, teacher: User) -> dict[str, Any]:
    """The context for every part of the review page that a save can change."""
    assignment, suggested = marking.assignment, not preferences.hide_suggestions
    feedback = marking.feedback(Audience.TEACHER, suggested=suggested)
    task, released = assignment.version.task, marking.feedback(suggested=suggested)
    missing = [line for line in feedback.requirements if line.met == Met.NO]
    used = marking.points_used()
    return {
        "marking": marking,
        "submission": marking.submission,
        "assignment": assignment,
        "version": assignment.version,
        "preferences": preferences,
        "author": preferences.author(marking.submission),
        "chooser": colleague(
            marking.review, map(choice_part, marking.edits.pending_scores), teacher
        ),
        "feedback": feedback,
        "standings": standings(marking, preferences),
        "evidence": marks_of(feedback, EVIDENCE),
        "notes": marks_of(feedback, NOTE),
        "other_marks": [
            (key, kind, marks_of(feedback, key))
            for key, kind in KINDS.items()
            if kind.found and not kind.outlined and key not in (EVIDENCE, LANGUAGE)
        ],
        "language": language_groups(feedback, released),
        "points": list(zip(map(task.quote, assignment.points), used, strict=True)),
        "points_used": used.count(True),
        "points_missed": used.count(False),
        "evidence_known": marking.assessment or EVIDENCE in marking.edits.replaces,
        "met": sum(line.met == Met.YES for line in feedback.requirements),
        "owed": sum(line.met != Met.WAIVED for line in feedback.requirements),
        "not_found": [line for line in missing if line.estimated],
        "missing": [line for line in missing if not line.estimated],
        "steps": _step_boxes(feedback),
        "put_back": msgspec.json.encode(PutBack.of(marking.edits)).decode(),
        "feedback_text": feedback_text(released),
        "uses": KINDS[EVIDENCE].names,
        "verdicts": {met: VERDICTS[met] for met in (Met.YES, Met.PARTLY, Met.NO)},
    }


def layers_of(marking: Marking) -> list[Layer]:
    """The layers that this essay can have highlights in. The first two start out showing."""
    version, findings = marking.assignment.version, marking.composer.findings
    possible = {
        Layer.EVIDENCE: version.article_list,
        Layer.REQUIREMENTS: version.requirement_list,
        Layer.ARGUMENT: findings and findings.elements,
        Layer.LANGUAGE: findings and not marking.why_no_language,
    }
    return [layer for layer, there in possible.items() if there and marking.submission.revision]


def _step_boxes(feedback: Feedback) -> list[Annotation]:
    """The steps, then blanks. Each blank has its own topic, so two teachers never share one."""
    blanks = range(MAX_STEPS - len(feedback.steps))
    return [*feedback.steps, *(Annotation(STEP, about=secrets.token_hex(4)) for _ in blanks)]
