"""One submission as it stands: findings, the teacher's edits, scores and status, in one place."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import msgspec
from django.db.models import QuerySet, prefetch_related_objects

from accounts.versions import Gone
from assignments.models import Assignment, Submission
from assignments.rubrics.totals import Total, shown_total
from grading.feedback.advice.situation import Scored
from grading.feedback.advice.wording import Voice
from grading.feedback.annotations import EVIDENCE, Annotation, sound
from grading.feedback.checklist import checklist
from grading.feedback.composing import Composer
from grading.feedback.content import Checked, Edits, Feedback, Level, Met, PagePicture
from grading.feedback.kinds import Audience
from grading.feedback.language import Showing
from grading.models import Assessment, Job, Release, Review, Score, Suggestion
from grading.review.status import NEAR_COPY, STATUS, TO_RELEASE, TO_REVIEW, Status, counted
from mlcore.evidence.points import used_points
from mlcore.findings import Answer, Evidence, Findings, Flag

_FOR_SCORERS = ("features", "attention", "versions")
# Parsing these for hundreds of essays would be much of a page's time.
_UNUSED = (
    *(f"assessment__{name}" for name in (*_FOR_SCORERS, "created_at")),
    *("revision__with_directions", "revision__created_at", "review__updated_at"),
    *("release__snapshot", "release__released_at"),
)
_FOR_SPANS = ("revision__text", "revision__set_aside", "assessment__evidence", "assessment__others")


@dataclass
class Marking:
    """One submission with its assessment, review and release, as they were when it was read."""

    assignment: Assignment
    submission: Submission
    assessment: Assessment | None
    review: Review | None
    release: Release | None
    job: Job | None  # the grading that is still owed
    scores: dict[str, Score]  # by criterion key, as are the suggestions
    suggestions: dict[str, Suggestion]
    waived: set[str]
    # The database's answers to the conditions in `status.py`.
    status: Status
    to_review: bool
    to_release: bool
    near_copy: bool

    @property
    def confirmed(self) -> bool:
        return bool(self.review and self.review.confirmed_at)

    @property
    def being_graded(self) -> bool:
        """Whether findings are still to come, so that a release now would have no highlights."""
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
    def offer(self) -> str:
        """Names this version of the review, for a button that acts on many."""
        return f"{self.submission.pk}:{self.version}"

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
        """The checklist alone, which a table can show without loading the essay."""
        requirements = [(r.key, r.text) for r in self.assignment.version.requirement_list]
        return checklist(requirements, self.answers, self.edits.verdicts, self.waived)

    @property
    def unresolved(self) -> list[Checked]:
        """The requirements that the machine has read for, and left to the teacher."""
        left = (Met.UNSURE, Met.UNREAD) if self.answers else ()
        return [line for line in self.requirements if line.met in left]

    @cached_property
    def evidence(self) -> tuple[Annotation, ...]:
        """The sound evidence alone, which Insights counts without loading the essay."""
        stored = self.assessment.evidence if self.assessment else ()
        found = Findings("", msgspec.convert(stored, tuple[Evidence, ...]))
        return sound(Composer(self.assignment.version.task, "", found).marked(EVIDENCE, self.edits))

    @property
    def unchecked(self) -> bool:
        """Whether the text was read by OCR and nobody has checked it."""
        return bool(self.submission.revision and self.submission.revision.ocr)

    @cached_property
    def pages(self) -> tuple[PagePicture, ...]:
        return tuple(PagePicture(p.pk, p.width, p.height) for p in self.submission.pages.all())

    @cached_property
    def composer(self) -> Composer:
        version, text = self.assignment.version, self.submission.text
        found = self.assessment.findings(text, without=_FOR_SCORERS) if self.assessment else None
        keys = [requirement.key for requirement in version.requirement_list]
        showing = Showing.OFF if self.why_no_language else Showing(self.assignment.language_marks)
        points, voice = self.assignment.points, Voice(self.assignment.classroom.level)
        return Composer(
            version.task, text, found, points, keys, self.waived, showing, self.unchecked, voice
        )

    @property
    def why_no_language(self) -> str:
        """Why the essay gets no language marks, if it gets none."""
        student = self.submission.student
        if self.assignment.language_marks == Showing.OFF:
            return "Language marks are off for this assignment."
        if student and not student.language_marks:
            return "Language marks are off for this student."
        if self.unchecked:
            return (
                "The text was read from a picture, so it has no language marks until you check it."
            )
        return ""

    @property
    def total(self) -> Total | None:
        """The total of the confirmed scores."""
        rubric, scores = self.assignment.version.rubric, self.scores
        return shown_total(rubric, [scores[c.key].value for c in rubric if c.key in scores])

    def points_used(self) -> list[bool]:
        """Whether the essay uses each of the assignment's main points."""
        sources = [span.source for span in self.evidence if span.source]
        return used_points(self.assignment.version.task, self.assignment.points, sources)

    def scored(self, audience: Audience, *, suggested: bool) -> list[Scored]:
        """The scores that advice follows: the teacher's, and perhaps suggestions for the rest."""
        given, chosen = {k: s.value for k, s in self.scores.items()}, self.edits.pending_scores
        values = {key: one.score for key, one in self.suggestions.items() if suggested}
        # A release holds the confirmed scores, whatever has been chosen since.
        values |= {**given, **chosen} if audience is Audience.TEACHER else {**chosen, **given}
        return [
            Scored.of(c.key, c.name, c.for_scoring, c.levels, values[c.key])
            for c in self.assignment.version.rubric
            if c.key in values
        ]

    def feedback(
        self, audience: Audience = Audience.RELEASED, *, suggested: bool = False
    ) -> Feedback:
        """The feedback with the teacher's edits and scores: by default, as a release shows it.

        `suggested` words the advice as it would be if the suggestions were confirmed.
        """
        levels = tuple(
            Level(c.key, c.name, score.value, c.minimum, c.maximum, c.level(score.value))
            for c in self.assignment.version.rubric
            if (score := self.scores.get(c.key))
        )
        return replace(
            self.composer.feedback(
                self.edits, audience, self.scored(audience, suggested=suggested)
            ),
            levels=levels,
            pages=self.pages,
            total=self.total,
        )

    def automatic_feedback(
        self, audience: Audience = Audience.STUDENT, told: Edits | None = None
    ) -> Feedback:
        """The feedback with nothing of the teacher's: by default, as seen before a release.

        `told` holds verdicts that were released with an earlier draft.
        """
        return replace(self.composer.feedback(told or Edits(), audience), pages=self.pages)

    def as_handed_in(self) -> Feedback:
        """The essay alone, as its student may see it."""
        return Feedback("" if self.unchecked else self.submission.text, pages=self.pages)


def markings(
    assignment: Assignment, submissions: QuerySet[Submission] | None = None, *, text: bool = True
) -> list[Marking]:
    """Some of an assignment's submissions, in a fixed number of queries.

    By default, each student's draft that counts. `text=False` is for tables that show no spans.
    """
    if submissions is None:
        submissions = counted().filter(assignment=assignment)
    heavy = [*_UNUSED, *(() if text else _FOR_SPANS)]
    related = ("student", "revision", "assessment", "review", "release")
    states = {"to_review": TO_REVIEW, "to_release": TO_RELEASE, "near_copy": NEAR_COPY}
    found = list(submissions.select_related(*related).defer(*heavy).annotate(at=STATUS, **states))
    prefetch_related_objects(found if text else [], "pages")
    ids = submissions.values("pk")

    criteria = {criterion.pk: criterion for criterion in assignment.version.rubric}
    keys = {criterion.key for criterion in criteria.values()}
    scores: dict[int, dict[str, Score]] = defaultdict(dict)
    # Criteria are picked out here: in SQL they can lead SQLite to scan every class's rows.
    for score in Score.objects.filter(review__submission__in=ids):
        if score.criterion_key in keys:
            scores[score.review_id][score.criterion_key] = score
    suggestions: dict[int, dict[str, Suggestion]] = defaultdict(dict)
    for s in Suggestion.objects.filter(assessment__current_for__in=ids):
        if criterion := criteria.get(s.criterion_id):
            s.criterion = criterion
            suggestions[s.assessment_id][criterion.key] = s
    waived: dict[int | None, set[str]] = defaultdict(set)
    for student, key in assignment.waivers.values_list("student", "requirement_key"):
        waived[student].add(key)
    jobs = {job.subject: job for job in Job.objects.filter(kind="assess", subject__in=ids)}

    def marking(submission: Any) -> Marking:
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
            status=Status(submission.at),
            **{name: bool(getattr(submission, name)) for name in states},
        )

    return [marking(submission) for submission in found]


def markings_in(sections: Iterable[Assignment]) -> list[Marking]:
    """Each student's draft that counts, in several assignments, without its text."""
    return [marking for section in sections for marking in markings(section, text=False)]


def marking_of(submission: Submission) -> Marking:
    if found := markings(submission.assignment, Submission.objects.filter(pk=submission.pk)):
        return found[0]
    raise Gone("This essay has been deleted.")


def released_feedback(release: Release) -> Feedback:
    return msgspec.convert(release.snapshot, Feedback)
