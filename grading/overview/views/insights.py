"""The Insights tab: what to reteach, then pictures that lead to the students behind them."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from accounts.access import SignedIn, for_teachers
from assignments.access import get_assignment
from documents.identity.names import name_order
from grading.feedback.content import Met
from grading.overview import insights
from grading.overview.views.reteach import problem_cards, send_comment
from grading.review.preferences import Preferences
from grading.review.state import Marking
from grading.web.sections import ALL_SECTIONS, chosen_sections, in_scope, wants_all

_SIGNS = {
    Met.YES: "✓",
    Met.PARTLY: "½",
    Met.UNSURE: "?",
    Met.NO: "✗",
    Met.WAIVED: "–",
    Met.UNREAD: "…",
}
_KEY = {met: (_SIGNS[met], *look) for met, look in insights.STATES.items()}
# Drawn here because a template is slow over the thousands of cells that a large class has.
_CELLS = {
    met: format_html('<td class="{2}"><span role="img" aria-label="{1}">{0}</span></td>', *look)
    for met, look in _KEY.items()
}


@for_teachers
def show(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    version, sections = assignment.version, chosen_sections(request, assignment)
    counted, pairs = insights.essays_of(sections)
    if request.method == "POST" and send_comment(request, counted):
        return redirect(request.get_full_path())
    essays = [essay for essay in counted if essay.assessment or essay.review]
    users = insights.users_of_sources(essays)
    bars = insights.requirement_bars(assignment, essays)
    preferences = Preferences.of(request)
    suggested = not preferences.hide_suggestions
    named = [(preferences.author(essay.submission), essay) for essay in essays]
    context = {
        "assignment": assignment,
        "sections": sections,
        "table": in_scope(request, "assignment", assignment.pk),
        "table_with": reverse("assignment", args=[assignment.pk])
        + (f"{ALL_SECTIONS}&" if wants_all(request) else "?"),
        "problems": problem_cards(request, sections, essays),
        "ticked": request.POST.getlist("essay"),
        "suggested": suggested,
        "count": len(essays),
        "unread": len(counted) - len(essays),
        "scores": [
            (c, insights.distribution(c, essays, suggested=suggested)) for c in version.rubric
        ],
        "requirements": list(zip(version.requirement_list, bars, strict=True)),
        "grid": [
            (essay.submission, name, SafeString("".join(_CELLS[r.met] for r in essay.requirements)))
            for name, essay in sorted(named, key=_most_missing_first)
        ],
        "key": _KEY.values(),
        "articles": insights.shaded(assignment, users),
        "points": insights.main_points(assignment, essays, users),
        "revisers": len(pairs),
        "drafts": insights.draft_bars(assignment, pairs),
    }
    return render(request, "insights/insights.html", context)


def _most_missing_first(named: tuple[str, Marking]) -> tuple[int, object]:
    name, essay = named
    missing = sum(line.met == Met.NO for line in essay.requirements)
    return -missing, name_order(name)


urlpatterns = [path("assignments/<int:assignment_id>/insights/", show, name="insights")]
