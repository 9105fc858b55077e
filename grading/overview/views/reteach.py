"""What to reteach: its cards on Insights, the comment to a group, and the page to project."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.urls import path

from accounts.access import SignedIn, for_teachers
from accounts.errors import Refused
from assignments.access import get_assignment
from assignments.models import Assignment
from documents.identity.names import name_order
from grading.overview.insights import Group, essays_of
from grading.overview.reteach import Example, Problem, commonest_problems
from grading.review.group_comments import comment_to_group
from grading.review.preferences import Preferences
from grading.review.state import Marking
from grading.web.sections import chosen_sections


@dataclass(frozen=True)
class Shown:
    """The example on show. The choice is in the address, so the projected page shows the same."""

    label: str
    example: Example | None = None
    author: str = ""
    another: str = ""  # the query that shows the next one


@dataclass(frozen=True)
class Card:
    problem: Problem
    group: Group
    members: list[tuple[str, Marking]]
    examples: tuple[Shown, Shown]


def problem_cards(
    request: SignedIn, sections: Sequence[Assignment], essays: Sequence[Marking]
) -> list[Card]:
    preferences = Preferences.of(request)
    author = preferences.author

    def shown(label: str, name: str, examples: list[Example]) -> Shown:
        if not examples:
            return Shown(label)
        places = [str(example.essay.submission.pk) for example in examples]
        at = places.index(request.GET[name]) if request.GET.get(name) in places else 0
        query = request.GET.copy()
        query[name] = places[(at + 1) % len(places)]
        another = query.urlencode() if len(places) > 1 else ""
        return Shown(label, examples[at], author(examples[at].essay.submission), another)

    def card(problem: Problem) -> Card:
        members = [(author(essay.submission), essay) for essay in problem.essays]
        members.sort(key=lambda member: name_order(member[0]))
        group = Group("", [essay.submission.student_id or 0 for essay in problem.essays])
        weak = shown("Needs work", f"weak-{problem.key}", problem.weak)
        strong = shown("Does it well", f"strong-{problem.key}", problem.strong)
        return Card(problem, group, members, (weak, strong))

    problems = commonest_problems(sections, essays, suggested=not preferences.hide_suggestions)
    return [card(problem) for problem in problems]


def send_comment(request: SignedIn, essays: Sequence[Marking]) -> bool:
    """Adds the posted comment to the ticked essays, or says why not."""
    ticked = set(request.POST.getlist("essay"))
    chosen = [essay.submission for essay in essays if str(essay.submission.pk) in ticked]
    try:
        text = request.POST.get("text", "")
        changed = comment_to_group(submissions=chosen, by=request.user, text=text)
    except Refused as refusal:
        messages.error(request, f"No comment was added. {refusal}")
        return False
    news = f"Added to your comment on {len(changed)} essay{pluralize(changed)}."
    if already := len(chosen) - len(changed):
        news += f" {already} had it already."
    messages.success(request, f"{news} Students see it when you release.")
    if released := sum(bool(marking.release) for marking in changed):
        messages.warning(request, f"You had released {released} of them. Release those again.")
    if gone := len(ticked) - len(chosen):
        messages.warning(request, f"Left out {gone} whose draft was replaced or deleted.")
    return True


@for_teachers
def project(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    sections = chosen_sections(request, assignment)
    essays = [essay for essay in essays_of(sections)[0] if essay.assessment or essay.review]
    context = {"assignment": assignment, "problems": problem_cards(request, sections, essays)}
    return render(request, "insights/project.html", context)


urlpatterns = [path("assignments/<int:assignment_id>/reteach/", project, name="reteach")]
