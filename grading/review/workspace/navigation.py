"""The order in which a teacher goes through essays."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from django.db.models import QuerySet
from django.urls import reverse

from accounts.models import User
from assignments.access import current_assignments
from assignments.models import Submission
from documents.identity.names import name_order
from grading.review.preferences import Preferences
from grading.review.status import TO_REVIEW, counted


class Route(StrEnum):
    ASSIGNMENT = ""
    QUEUE = "queue"  # on through every class
    FIRST = "first"  # the essays that the scorer would learn most from, then the rest

    @classmethod
    def named(cls, name: str) -> "Route":
        return next((route for route in cls if route == name), cls.ASSIGNMENT)

    def to(self, submission_id: int, page: str = "review") -> str:
        return reverse(page, args=[submission_id]) + (f"?route={self}" if self else "")


@dataclass
class Walk:
    """One essay's place among its assignment's, in the class table's order."""

    teacher: User
    submission: Submission
    route: Route
    preferences: Preferences

    @property
    def position(self) -> int | None:
        """The essay's number in the order, or none for a draft that does not count."""
        return self._ids.index(self.submission.pk) + 1 if self.submission.pk in self._ids else None

    @property
    def total(self) -> int:
        return len(self._ids)

    @property
    def previous(self) -> str:
        return self.route.to(self._ids[at - 2]) if (at := self.position) and at > 1 else ""

    @property
    def next(self) -> str:
        return self.route.to(self._ids[at]) if (at := self.position) and at < self.total else ""

    @cached_property
    def left(self) -> int:
        queue = self.route == Route.QUEUE
        return (marking_queue(self.teacher) if queue else self._peers.filter(TO_REVIEW)).count()

    def onward(self) -> str | None:
        """The next essay to review, coming round again to any that were skipped."""
        waiting = self._peers.filter(TO_REVIEW).exclude(pk=self.submission.pk)
        if self.route == Route.FIRST:
            waiting = waiting.filter(assessment__suggestions__score_first=True) or waiting
        ids, at = set(waiting.values_list("pk", flat=True)), self.position or 0
        if found := next((pk for pk in self._ids[at:] + self._ids[:at] if pk in ids), None):
            return self.route.to(found)
        return start_of_queue(self.teacher, self.preferences) if self.route == Route.QUEUE else None

    @property
    def _peers(self) -> QuerySet[Submission]:
        anchor = self.submission.student_id is None
        peers = Submission.objects.filter(student=None) if anchor else counted()
        return peers.filter(assignment=self.submission.assignment_id)

    @cached_property
    def _ids(self) -> list[int]:
        return _in_order(self._peers, self.preferences)


def marking_queue(teacher: User) -> QuerySet[Submission]:
    return counted().filter(TO_REVIEW, assignment__in=current_assignments(teacher))


def start_of_queue(teacher: User, preferences: Preferences) -> str | None:
    """The first essay to review in the oldest assignment that has one."""
    queue = marking_queue(teacher)
    oldest = queue.order_by("assignment_id").values("assignment")[:1]
    ids = _in_order(queue.filter(assignment__in=oldest), preferences)
    return Route.QUEUE.to(ids[0]) if ids else None


def _in_order(submissions: QuerySet[Submission], preferences: Preferences) -> list[int]:
    rows = submissions.values_list("pk", "student", "student__name")
    named = (
        (name_order(preferences.name(student, name) if student else ""), student or 0, pk)
        for pk, student, name in rows
    )
    return [pk for *_, pk in sorted(named)]
