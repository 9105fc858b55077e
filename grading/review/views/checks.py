"""The page on which an assignment's unresolved checks are settled together."""

from itertools import groupby

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path

from accounts.access import SignedIn, for_teachers
from assignments.access import get_assignment
from documents.identity.names import name_order
from grading.feedback.content import Met
from grading.feedback.labels import VERDICTS
from grading.review.checks import Check, Decision, open_checks, settle
from grading.review.preferences import Preferences
from grading.review.state import markings
from grading.web.sections import chosen_sections, in_scope

_CHOICES = {met: VERDICTS[met] for met in (Met.YES, Met.PARTLY, Met.NO)}


@for_teachers
def checks(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    sections = chosen_sections(request, assignment)
    found = open_checks(essay for section in sections for essay in markings(section))
    if request.method == "POST":
        _settle(request, found)
        return redirect(in_scope(request, "assignment", assignment.pk))
    author = Preferences.of(request).author
    named = sorted(
        ((author(check.marking.submission), check) for check in found),
        key=lambda row: (row[1].line.number, name_order(row[0])),
    )
    context = {
        "assignment": assignment,
        "sections": sections,
        "count": len(found),
        "groups": [list(rows) for _, rows in groupby(named, lambda row: row[1].line.number)],
        "shown": " ".join(check.name for check in found),
        "guessed": any(check.leaning for check in found),
        "choices": _CHOICES,
    }
    return render(request, "marking/checks.html", context)


def _settle(request: SignedIn, found: list[Check]) -> None:
    shown = set(request.POST.get("shown", "").split())
    unchanged = [check for check in found if check.name in shown]
    by_essay = groupby(unchanged, lambda check: check.marking.offer)
    decisions = [_decision(request.POST, list(checks)) for _, checks in by_essay]
    settled = settle(decisions=decisions, by=request.user)
    overtaken = sum(len(decision.verdicts) for decision in decisions) - settled
    messages.success(request, f"Settled {settled} check{pluralize(settled)}.")
    if stale := len(shown) - len(unchanged) + overtaken:
        messages.warning(request, f"{stale} changed while you were looking: not settled.")


def _decision(sent: QueryDict, checks: list[Check]) -> Decision:
    chosen, in_bulk = {}, {}
    for check in checks:
        key = check.line.key
        own, rest = sent.get(check.name, ""), sent.get(f"rest:{key}", "")
        if own in _CHOICES:
            chosen[key] = Met(own)
        elif rest in _CHOICES:
            in_bulk[key] = Met(rest)
        elif "guesses" in sent and check.leaning:
            in_bulk[key] = check.leaning
    return Decision(checks[0].marking, chosen, in_bulk)


urlpatterns = [path("assignments/<int:assignment_id>/checks/", checks, name="checks")]
