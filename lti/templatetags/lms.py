"""What other apps' pages show of an LMS. With none registered, they show nothing."""

from collections.abc import Iterable
from dataclasses import dataclass

from django import template
from django.conf import settings

from accounts.errors import Refused
from assignments.models import Assignment
from grading.overview.rows import Row
from lti.grades import releases_due, still_released, worth
from lti.models import Activity, Grade, Platform

register = template.Library()

State = Grade.State
_STYLES = {State.SENT: "success", State.WAITING: "neutral", State.REFUSED: "warning"}


@dataclass(frozen=True)
class Cell:
    label: str
    style: str
    remarks: list[str]
    can_send: bool


@dataclass(frozen=True)
class Gradebook:
    activity: Activity
    cells: dict[int | None, Cell]  # by student

    @property
    def can_send(self) -> bool:
        return any(cell.can_send for cell in self.cells.values())


@register.simple_tag
def lms_possible() -> bool:
    """Whether an LMS could reach this server. A laptop's admin is spared the tab."""
    return bool(settings.PUBLIC_URL) or Platform.objects.exists()


@register.simple_tag
def gradebook_of(assignment: Assignment, rows: Iterable[Row]) -> Gradebook | None:
    """Where these rows' grades stand with the LMS, if the assignment is in one."""
    activity: Activity | None = getattr(assignment, "activity", None)
    if activity is None:
        return None
    students = [row.student_id for row in rows]
    due = {one.submission.student_id: one for one in releases_due(activity, students)}
    grades = activity.grades.filter(student__in=students)
    standing = set(still_released(grades).values_list("pk", flat=True))
    cells: dict[int | None, Cell] = {one: Cell("Not sent", "warning", [], True) for one in due}
    for grade in grades:
        state = State(grade.state) if grade.pk in standing else State.TAKEN_BACK
        release, remarks = due.get(grade.student_id), [grade.reason]
        try:
            changed = bool(release and worth(activity, release) != grade.worth)
        except Refused:
            changed = False
        if state == State.SENT:
            remarks = [grade.delivered, "Changed since it was sent" * changed, *remarks]
        elif grade.delivered:
            remarks.append(f"{grade.delivered} stays in the gradebook")
        untried = state == State.WAITING and not grade.tries
        can_send = bool(release) and (changed or (state != State.SENT and not untried))
        style = _STYLES.get(state, "neutral")
        cells[grade.student_id] = Cell(state.label, style, [*filter(None, remarks)], can_send)
    return Gradebook(activity, cells)


@register.filter
def cell_of(gradebook: Gradebook, row: Row) -> Cell | None:
    return gradebook.cells.get(row.student_id)
