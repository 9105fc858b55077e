"""The page on which an assignment's unresolved checks are settled together."""

from collections import defaultdict
from contextlib import suppress
from itertools import groupby

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path

from accounts.access import SignedIn, for_teachers
from accounts.versions import Conflict, Gone
from assignments.access import get_assignment
from documents.identity.names import name_order
from grading.feedback.content import Met
from grading.feedback.labels import VERDICTS
from grading.review.checks import Check, open_checks, settle
from grading.review.preferences import Preferences
from grading.review.state import markings

_CHOICES = {met: VERDICTS[met] for met in (Met.YES, Met.PARTLY, Met.NO)}


@for_teachers
def checks(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    found = open_checks(markings(assignment))
    if request.method == "POST":
        _settle(request, found)
        return redirect("assignment", assignment.pk)
    author = Preferences.of(request).author
    named = sorted(
        ((author(check.marking.submission), check) for check in found),
        key=lambda row: (row[1].line.number, name_order(row[0])),
    )
    context = {
        "assignment": assignment,
        "count": len(found),
        "groups": [list(rows) for _, rows in groupby(named, lambda row: row[1].line.number)],
        "shown": " ".join(check.name for check in found),
        "guessed": any(check.leaning for check in found),
        "choices": _CHOICES,
    }
    return render(request, "marking/checks.html", context)


def _settle(request: SignedIn, found: list[Check]) -> None:
    shown, sent = set(request.POST.get("shown", "").split()), request.POST
    by_essay: dict[int, dict[str, Met | None]] = defaultdict(dict)
    for check in found:
        met = Met(sent[check.name]) if sent.get(check.name) in _CHOICES else None
        if check.name in shown and (met or ("guesses" in sent and check.leaning)):
            by_essay[check.marking.submission.pk][check.line.key] = met
    essays, settled = {check.marking.submission.pk: check.marking for check in found}, 0
    for pk, verdicts in by_essay.items():
        with suppress(Conflict, Gone):  # a colleague got there first, and their decision stands
            essay = essays[pk]
            settle(
                submission=essay.submission,
                by=request.user,
                verdicts=verdicts,
                version=essay.version,
            )
            settled += len(verdicts)
    messages.success(request, f"Settled {settled} check{pluralize(settled)}.")
    stale = (
        len(shown - {check.name for check in found}) + sum(map(len, by_essay.values())) - settled
    )
    if stale:
        messages.warning(request, f"{stale} changed while you were looking, and were left alone.")


urlpatterns = [path("assignments/<int:assignment_id>/checks/", checks, name="checks")]
