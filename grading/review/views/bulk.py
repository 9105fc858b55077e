"""Accepting suggestions in bulk, after seeing which essays are in and which are left out."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path

from accounts.access import SignedIn, for_teachers
from accounts.versions import version_of
from assignments.access import get_assignment
from documents.identity.names import name_order
from grading.review.preferences import Preferences
from grading.review.services import accept_in_bulk, needs_a_look
from grading.review.standings import standings
from grading.review.state import Marking, markings_in
from grading.web.sections import chosen_sections, in_scope


@for_teachers
def accept(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    sections = chosen_sections(request, assignment)
    unconfirmed = [m for m in markings_in(sections) if not m.confirmed]
    if request.method == "POST":
        offered = set(request.POST.get("offers", "").split())
        chosen = [marking for marking in unconfirmed if _offer(marking) in offered]
        count = accept_in_bulk(candidates=chosen, by=request.user)
        messages.success(request, f"Accepted the suggestions for {count} essay{pluralize(count)}.")
        if changed := len(offered) - count:
            messages.warning(request, f"{changed} changed while you were looking: not accepted.")
        return redirect(in_scope(request, "assignment", assignment.pk))

    preferences = Preferences.of(request)
    named = sorted(
        ((preferences.author(m.submission), m, needs_a_look(m)) for m in unconfirmed),
        key=lambda line: name_order(line[0]),
    )
    context = {
        "assignment": assignment,
        "sections": sections,
        "included": [(name, m, standings(m, preferences)) for name, m, why in named if not why],
        "left_out": [line for line in named if line[2]],
        "offers": " ".join(_offer(marking) for _, marking, why in named if not why),
    }
    return render(request, "marking/accept.html", context)


def _offer(marking: Marking) -> str:
    """The version of an essay's review and suggestions, so that no others are accepted."""
    scores = (f"{marking.suggestions[key].score:g}" for key in sorted(marking.suggestions))
    return version_of(marking.offer, *scores)


urlpatterns = [path("assignments/<int:assignment_id>/accept/", accept, name="accept")]
