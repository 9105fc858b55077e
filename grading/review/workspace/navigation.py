"""The order in which a teacher goes through essays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse

from accounts.models import User
from accounts.versions import version_of
from assignments.access import current_assignments, submissions_of
from assignments.models import Submission
from documents.identity.names import name_order
from grading.review.preferences import Preferences
from grading.review.status import TO_REVIEW, counted

QUEUE = "queue"  # on through every class
FIRST = "first"  # the essays that the scorer would learn most from, then the rest
_LISTS_KEPT = 8


@dataclass(frozen=True)
class Route:
    """The way through the essays, named in each one's address. By default, one class by name."""

    name: str = ""
    essays: Sequence[int] = ()  # those that a table listed, in its order
    table: str = ""  # that table's address

    @classmethod
    def of(cls, request: HttpRequest) -> "Route":
        name = request.GET.get("route", "")
        kept = (cls(*route) for route in request.session.get("routes", ()) if route[0] == name)
        return next(kept, cls(name if name in (QUEUE, FIRST) else ""))

    @classmethod
    def through(cls, request: HttpRequest, essays: list[int], table: str) -> "Route":
        """Keeps a table's list in the session, so that marking an essay does not move the rest."""
        name = version_of(table, *essays)
        others = [route for route in request.session.get("routes", ()) if route[0] != name]
        request.session["routes"] = [*others, [name, essays, table]][-_LISTS_KEPT:]
        return cls(name, essays, table)

    def to(self, submission_id: int, page: str = "review") -> str:
        return reverse(page, args=[submission_id]) + (f"?route={self.name}" if self.name else "")


@dataclass
class Walk:
    """One essay's place on a route."""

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
        queue = self.route.name == QUEUE
        return (marking_queue(self.teacher) if queue else self._peers.filter(TO_REVIEW)).count()

    def onward(self) -> str | None:
        """The next essay to review, coming round again to any that were skipped."""
        waiting = self._peers.filter(TO_REVIEW).exclude(pk=self.submission.pk)
        if self.route.name == FIRST:
            waiting = waiting.filter(assessment__suggestions__score_first=True) or waiting
        ids, at = set(waiting.values_list("pk", flat=True)), self.position or 0
        if found := next((pk for pk in self._ids[at:] + self._ids[:at] if pk in ids), None):
            return self.route.to(found)
        return start_of_queue(self.teacher, self.preferences) if self.route.name == QUEUE else None

    @property
    def _peers(self) -> QuerySet[Submission]:
        if self.route.essays:
            listed = submissions_of(self.teacher).filter(pk__in=self.route.essays)
            return listed.filter(Q(counts=True) | Q(student=None))
        anchor = self.submission.student_id is None
        peers = Submission.objects.filter(student=None) if anchor else counted()
        return peers.filter(assignment=self.submission.assignment_id)

    @cached_property
    def _ids(self) -> list[int]:
        if self.route.essays:
            still = set(self._peers.values_list("pk", flat=True))
            return [pk for pk in self.route.essays if pk in still]
        return _in_order(self._peers, self.preferences)


def marking_queue(teacher: User) -> QuerySet[Submission]:
    return counted().filter(TO_REVIEW, assignment__in=current_assignments(teacher))


def start_of_queue(teacher: User, preferences: Preferences) -> str | None:
    """The first essay to review in the oldest assignment that has one."""
    queue = marking_queue(teacher)
    oldest = queue.order_by("assignment_id").values("assignment")[:1]
    ids = _in_order(queue.filter(assignment__in=oldest), preferences)
    return Route(QUEUE).to(ids[0]) if ids else None


def _in_order(submissions: QuerySet[Submission], preferences: Preferences) -> list[int]:
    rows = submissions.values_list("pk", "student", "student__name")
    named = (
        (name_order(preferences.name(student, name) if student else ""), student or 0, pk)
        for pk, student, name in rows
    )
    return [pk for *_, pk in sorted(named)]
