"""The one screen that settles whose essay is whose."""

import re
from dataclasses import dataclass

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.html import format_html_join

from accounts.access import SignedIn, for_teachers
from accounts.errors import Refused
from accounts.models import Student
from accounts.refusals import refusal_as_message
from assignments.access import get_assignment
from assignments.drafts import counted_version
from assignments.models import Assignment
from grading.intake import matching
from grading.intake.roster_match import Roll
from grading.intake.views.submission_text import original_response
from grading.models import UploadItem
from grading.submissions.services import choose_draft

_SAME = re.compile(r"same-([0-9]{1,17})")  # with the id of the item whose essay it is a page of
_AT_A_TIME = 40  # each has a list of the whole class


@dataclass(frozen=True)
class UnmatchedRow:
    item: UploadItem
    likely: list[Student]
    name: str
    follows: UploadItem | None  # the picture before it in the stack


@for_teachers
def match(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    if request.method == "POST":
        with refusal_as_message(request):
            messages.success(request, _act(request, assignment))
        return redirect("match", assignment.pk)
    roll, waiting = Roll(assignment), matching.unmatched(assignment)
    first = sorted(waiting.only("name", "upload"), key=matching.stack_order)[:_AT_A_TIME]
    shown = waiting.filter(pk__in=[item.pk for item in first]).prefetch_related("pages")
    before = matching.pictures_before(assignment)
    rows = [
        UnmatchedRow(
            item,
            [roll.students[key] for key in roll.match(item.hint).candidates[:5]],
            matching.proposed_name(item),
            before.get(item.pk),
        )
        for item in sorted(shown, key=matching.stack_order)
    ]
    several = matching.several_files(assignment)
    context = {
        "assignment": assignment,
        "rows": rows,
        "count": waiting.count(),
        "has_roster": bool(roll.students),
        "everyone": format_html_join("", '<option value="{}">{}</option>', roll.names.items()),
        "names": roll.names,
        "questions": matching.unsettled(assignment).filter(outcome=UploadItem.Outcome.QUESTION),
        "several": [(drafts, counted_version(drafts)) for drafts in several],
        "missing": matching.not_handed_in(assignment),
    }
    return render(request, "intake/match.html", context)


@transaction.atomic
def _act(request: SignedIn, assignment: Assignment) -> str:
    posted = request.POST
    if "create-all" in posted:
        return f"Students added to the class: {matching.create_students(assignment=assignment)}."
    if "again" in posted:
        return f"Essays matched: {matching.match_again(assignment=assignment)}."
    ticked = [
        int(pk) for pk in _by_id(posted, "counts").values() if pk.isdecimal() and len(pk) < 18
    ]
    for draft in assignment.submissions.filter(pk__in=ticked):
        if not (draft.counts and "writers" in posted):  # that question may not have been read
            seen = posted.get(f"counted-{draft.student_id}", "")
            with refusal_as_message(request):  # the page's other choices still stand
                choose_draft(submission=draft, by=request.user, version=seen)
    choices, names = _by_id(posted, "student"), _by_id(posted, "name")
    students = {str(student.pk): student for student in assignment.classroom.students.all()}
    follows = {i: int(found[1]) for i, c in choices.items() if (found := _SAME.fullmatch(c))}
    if {c for i, c in choices.items() if i not in follows} - {"", "new", "discard", *students}:
        raise Refused("That student is not in this class.")
    matching.discard(assignment=assignment, ids=[i for i, c in choices.items() if c == "discard"])
    matching.settle(
        assignment=assignment,
        students={i: students[c] for i, c in choices.items() if c in students},
    )
    new = {item: names.get(item, "") for item, choice in choices.items() if choice == "new"}
    matching.create_students(assignment=assignment, names=new)
    matching.join_pages(assignment=assignment, follows=follows)
    matching.match_again(assignment=assignment)  # an id just learnt may settle other files
    return "Saved."


def _by_id(posted: QueryDict, field: str) -> dict[int, str]:
    """The values of the fields that are named like "student-12"."""
    parts = (key.partition("-") for key in posted)
    return {
        int(pk): posted.get(f"{name}-{pk}", "")
        for name, _, pk in parts
        if name == field and pk.isdecimal() and len(pk) < 18
    }


@for_teachers
def unmatched_file(request: SignedIn, assignment_id: int, item_id: int) -> HttpResponse:
    waiting = matching.unmatched(get_assignment(request.user, assignment_id))
    item = get_object_or_404(waiting, pk=item_id)
    return original_response(item.original, item.held["filename"])


urlpatterns = [
    path("assignments/<int:assignment_id>/match/", match, name="match"),
    path(
        "assignments/<int:assignment_id>/match/<int:item_id>/",
        unmatched_file,
        name="unmatched-file",
    ),
]
