"""One submission as it stands: findings, the teacher's edits, scores and status, in one place."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import msgspec
from django.db import models
from django.db.models import QuerySet

from assignments.models import Assignment, Submission
from grading.feedback.content import Checked, Edits, EvidenceSpan, Feedback, Level, checklist
from grading.feedback.next_steps import next_steps, still_owed, strength
from grading.models import Assessment, CopyNotice, Job, Release, Review, Score, Suggestion
from mlcore.evidence.points import used_points
from mlcore.findings import Answer, Flag

# Parsing these for hundreds of essays would be much of a page's time.
_UNUSED = (
    *("assessment__features", "assessment__attention", "assessment__created_at"),
    *("revision__with_directions", "revision__created_at", "review__updated_at"),
    *("release__snapshot", "release__released_at"),
)
_FOR_SPANS = ("revision__text", "revision__set_aside", "assessment__evidence")


class Status(models.TextChoices):
    WAITING = "waiting", "Being graded"
    FAILED = "failed", "Could not be graded"
    TO_REVIEW = "to-review", "To review"
    CONFIRMED = "confirmed", "Confirmed"
    RELEASED = "released", "Released"

    @classmethod
    def of(cls, *, released: bool, confirmed: bool, job_state: str | None) -> "Status":
        if released:
            return cls.RELEASED
        if confirmed:
            return cls.CONFIRMED
        if job_state:
            return cls.FAILED if job_state == Job.State.FAILED else cls.WAITING
        return cls.TO_REVIEW


@dataclass
class Marking:
    assignment: Assignment
    submission: Submission
    assessment: Assessment | None
    review: Review | None
    release: Release | None
    job: Job | None  # the grading that is still owed
    scores: dict[str, Score]  # by criterion key, as are the suggestions
    suggestions: dict[str, Suggestion]
    waived: set[str]
    near_copy: bool  # much like a classmate's essay

    @property
    def confirmed(self) -> bool:
        return bool(self.review and self.review.confirmed_at)

    @property
    def to_review(self) -> bool:
        return not self.confirmed and not self.job

    @property
    def to_release(self) -> bool:
        """Whether a release would give the student something new."""
        new = not self.release or self.changed_since_release
        return self.confirmed and new and self.submission.student_id is not None

    @property
    def being_graded(self) -> bool:
        """A release made now would have no highlights, and would never gain any."""
        return bool(self.job and self.job.state != Job.State.FAILED and not self.assessment)

    @property
    def held_back(self) -> str:
        """Why releasing all would pass it over, if it would."""
        if self.being_graded:
            return "still being graded"
        return "with a new score that is not confirmed" if self.edits.pending_scores else ""

    @property
    def version(self) -> int:
        return self.review.version if self.review else 0

    @property
    def status(self) -> Status:
        state = self.job.state if self.job else None
        return Status.of(released=bool(self.release), confirmed=self.confirmed, job_state=state)

    @property
    def changed_since_release(self) -> bool:
        return bool(
            self.release and self.review and self.review.version > self.release.review_version
        )

    @cached_property
    def edits(self) -> Edits:
        return msgspec.convert(self.review.edits, Edits) if self.review else Edits()

    @cached_property
    def flags(self) -> tuple[Flag, ...]:
        return msgspec.convert(self.assessment.flags, tuple[Flag, ...]) if self.assessment else ()

    @cached_property
    def answers(self) -> tuple[Answer, ...]:
        stored = self.assessment.answers if self.assessment else ()
        return msgspec.convert(stored, tuple[Answer, ...])

    @cached_property
    def requirements(self) -> tuple[Checked, ...]:
        return self.requirements_under(self.edits)

    @cached_property
    def evidence(self) -> tuple[EvidenceSpan, ...]:
        return self.evidence_under(self.edits)

    def points_used(self) -> list[bool]:
        """For each of the assignment's main points."""
        sources = [span.source for span in self.evidence if span.source]
        return used_points(self.assignment.version.task, self.assignment.points, sources)

    def feedback(self) -> Feedback:
        """What a release would show now."""
        levels = tuple(
            Level(c.key, c.name, score.value, c.minimum, c.maximum, c.level(score.value))
            for c in self.assignment.version.rubric
            if (score := self.scores.get(c.key))
        )
        return self._feedback(self.edits, levels)

    def unreleased(self, feedback: Feedback) -> bool:
        """`to_release`, which also notices a waiver or a regrade, at the cost of a query."""
        return self.to_release or bool(
            self.confirmed and self.release and released_feedback(self.release) != feedback
        )

    def automatic_feedback(self) -> Feedback:
        """What a student may see before release: no score, and nothing of the teacher's."""
        return self._feedback(Edits(), ())

    def requirements_under(self, edits: Edits) -> tuple[Checked, ...]:
        requirements = [(r.key, r.text) for r in self.assignment.version.requirement_list]
        return checklist(requirements, self.answers, edits.verdicts, self.waived)

    def evidence_under(self, edits: Edits) -> tuple[EvidenceSpan, ...]:
        if edits.evidence is not None:
            return edits.evidence
        stored = self.assessment.evidence if self.assessment else ()
        return msgspec.convert(stored, tuple[EvidenceSpan, ...])

    def _feedback(self, edits: Edits, levels: tuple[Level, ...]) -> Feedback:
        task, text = self.assignment.version.task, self.submission.text
        evidence, requirements = self.evidence_under(edits), self.requirements_under(edits)
        # With no assessment, finding no evidence says nothing about the essay.
        points = self.assignment.points if self.assessment and task.articles else None
        found = next_steps(task, text, requirements, evidence, points)
        praise = edits.strength or strength(text, requirements, evidence)
        return Feedback(
            text=text,
            evidence=evidence,
            sources=tuple(task.quote(span.source) if span.source else "" for span in evidence),
            requirements=requirements,
            levels=levels,
            comment=edits.comment,
            notes=edits.notes,
            strength=praise if praise and praise.text else None,
            steps=found if edits.steps is None else still_owed(edits.steps, requirements),
        )


def markings(
    assignment: Assignment, submissions: QuerySet[Submission] | None = None, *, text: bool = True
) -> list[Marking]:
    """Some of an assignment's submissions, in a fixed number of queries.

    By default, each student's draft that counts. `text=False` is for tables that show no spans.
    """
    if submissions is None:
        submissions = assignment.submissions.filter(counts=True, student__isnull=False)
    heavy = [*_UNUSED, *(() if text else _FOR_SPANS)]
    related = ("student", "revision", "assessment", "review", "release")
    found = list(submissions.select_related(*related).defer(*heavy))
    ids = submissions.values("pk")

    key_of = {criterion.pk: criterion.key for criterion in assignment.version.rubric}
    scores: dict[int, dict[str, Score]] = defaultdict(dict)
    # Criteria are picked out here: in SQL they can lead SQLite to scan every class's rows.
    for score in Score.objects.filter(review__submission__in=ids):
        if score.criterion_key in key_of.values():
            scores[score.review_id][score.criterion_key] = score
    suggestions: dict[int, dict[str, Suggestion]] = defaultdict(dict)
    for s in Suggestion.objects.filter(assessment__current_for__in=ids):
        if key := key_of.get(s.criterion_id):
            suggestions[s.assessment_id][key] = s
    waived: dict[int | None, set[str]] = defaultdict(set)
    for student, key in assignment.waivers.values_list("student", "requirement_key"):
        waived[student].add(key)
    jobs = {job.subject: job for job in Job.objects.filter(kind="assess", subject__in=ids)}
    alike = set(CopyNotice.objects.filter(submission__in=ids).values_list("submission", flat=True))

    def marking(submission: Submission) -> Marking:
        assessment = getattr(submission, "assessment", None)
        review = getattr(submission, "review", None)
        machine = submission.student is None or submission.student.machine_scores
        return Marking(
            assignment=assignment,
            submission=submission,
            assessment=assessment,
            review=review,
            release=getattr(submission, "release", None),
            job=jobs.get(submission.pk),
            scores=scores[review.pk] if review else {},
            suggestions=suggestions[assessment.pk] if assessment and machine else {},
            waived=waived[submission.student_id],
            near_copy=submission.pk in alike,
        )

    return [marking(submission) for submission in found]


def marking_of(submission: Submission) -> Marking:
    return markings(submission.assignment, Submission.objects.filter(pk=submission.pk))[0]


def released_feedback(release: Release) -> Feedback:
    return msgspec.convert(release.snapshot, Feedback)
