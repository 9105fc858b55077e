"""The rows of the class table: every student, whether or not they have handed in."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from assignments.models import Assignment
from documents.identity.names import name_order
from grading.feedback.content import Checked, Met
from grading.intake.roster_match import told_apart
from grading.review.preferences import Preferences
from grading.review.standings import ScoreStanding, standings
from grading.review.state import Marking, markings
from grading.review.status import NEWER_TO_SEE

ROWS_A_PAGE = 100  # any ordinary class fits on one


@dataclass(frozen=True)
class OtherDraft:
    """A draft that does not count."""

    pk: int
    number: int
    confirmed: bool
    released: bool
    to_see: bool  # newer, and unopened or ready to release


@dataclass
class Row:
    assignment: Assignment
    name: str
    student_id: int | None
    marking: Marking | None
    standings: list[ScoreStanding]
    excused: bool = False
    due_later: bool = False
    others: list[OtherDraft] = field(default_factory=list)  # oldest first
    listed_as: str = ""  # the name without what tells namesakes apart, as other pages sort it

    @cached_property
    def order(self) -> Any:
        return name_order(self.listed_as or self.name)

    @property
    def status(self) -> tuple[str, str]:
        """The row's status, as its value and its label."""
        if self.marking:
            return self.marking.status.value, self.marking.status.label
        return (
            ("excused", "Excused") if self.excused else ("missing", missing_label(self.due_later))
        )

    @property
    def newer_draft(self) -> int | None:
        """The id of a later draft that does not count yet."""
        return next((d.pk for d in reversed(self.others) if d.number > self._number), None)

    @property
    def marked_drafts(self) -> list[OtherDraft]:
        """The other drafts whose score the student sees, or that this one has not replaced."""
        settled = bool(self.marking and self.marking.confirmed)
        return [
            draft
            for draft in self.others
            if draft.released or (draft.confirmed and (draft.number > self._number or not settled))
        ]

    @property
    def sees_a_score(self) -> bool:
        return bool(self.marking and self.marking.release) or any(d.released for d in self.others)

    @property
    def unconfirmed(self) -> bool:
        return bool(self.marking and not self.marking.confirmed)

    @property
    def grading(self) -> str:
        """The state of the job that an unconfirmed essay waits for, if any."""
        job = self.marking and self.marking.job
        return job.state if job and self.unconfirmed else ""

    @property
    def scorers(self) -> list[str]:
        """What made the suggestions that are showing."""
        return sorted({one.model for one in self.standings if one.suggestion and not one.score})

    @property
    def rescoring(self) -> bool:
        return bool(self.marking and self.marking.confirmed and self.marking.edits.pending_scores)

    @property
    def _number(self) -> int:
        return self.marking.submission.number if self.marking else 0

    @property
    def words(self) -> int | None:
        revision = self.marking and self.marking.submission.revision
        return revision.word_count if revision else None

    @property
    def unopened(self) -> bool:
        return bool(self.marking and not self.marking.submission.opened_at)

    @property
    def score_first(self) -> bool:
        if not self.marking or not self.marking.to_review:
            return False
        return any(suggestion.score_first for suggestion in self.marking.suggestions.values())

    @cached_property
    def flags(self) -> list[str]:
        return [flag.code for flag in self.marking.flags] if self.marking else []

    @cached_property
    def unmet(self) -> list[Checked]:
        """The requirements that are missing, partly met or in doubt."""
        lines = self.marking.requirements if self.marking else ()
        return [line for line in lines if line.met in (Met.NO, Met.PARTLY, Met.UNSURE)]


def student_rows(assignment: Assignment, preferences: Preferences) -> list[Row]:
    handed_in = {m.submission.student_id: m for m in markings(assignment, text=False)}
    excused = set(assignment.excusals.values_list("student", flat=True))
    others, due_later = _other_drafts(assignment), assignment.due_later

    def row(student_id: int, name: str) -> Row:
        marking = handed_in.get(student_id)
        return Row(
            assignment=assignment,
            name=preferences.name(student_id, name),
            student_id=student_id,
            marking=marking,
            standings=standings(marking, preferences) if marking else [],
            excused=student_id in excused,
            due_later=due_later,
            others=others[student_id],
            listed_as=preferences.name(student_id, students[student_id].name),
        )

    students = {student.pk: student for student in assignment.classroom.students.all()}
    # A student who has moved to another class leaves their work here.
    students |= {s.pk: s for m in handed_in.values() if (s := m.submission.student)}
    names = told_apart(assignment, students.values())
    return [row(pk, names[pk]) for pk in sorted(students)]


def missing_label(due_later: bool) -> str:
    return "Not in yet" if due_later else "Missing"


def _other_drafts(assignment: Assignment) -> dict[int, list[OtherDraft]]:
    drafts, found = assignment.submissions.filter(counts=False), defaultdict(list)
    columns = ("student", "pk", "number", "review__confirmed_at", "release", "newer")
    drafts = drafts.annotate(newer=NEWER_TO_SEE).order_by("number")
    for student, pk, number, *states in drafts.values_list(*columns):
        found[student].append(OtherDraft(pk, number, *map(bool, states)))
    return found


def anchor_rows(assignment: Assignment, preferences: Preferences) -> list[Row]:
    anchors = markings(assignment, assignment.submissions.filter(student=None), text=False)
    return [
        Row(assignment, preferences.author(m.submission), None, m, standings(m, preferences))
        for m in anchors
    ]
