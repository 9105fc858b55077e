"""Whether a page is about one class's assignment, or about all its sections."""

from django.urls import reverse

from accounts.access import SignedIn
from assignments.access import sections_of
from assignments.models import Assignment

ALL_SECTIONS = "?sections=all"


def wants_all(request: SignedIn) -> bool:
    return request.GET.get("sections") == "all"


def chosen_sections(request: SignedIn, assignment: Assignment) -> list[Assignment]:
    return sections_of(request.user, assignment) if wants_all(request) else [assignment]


def in_scope(request: SignedIn, route: str, *arguments: int) -> str:
    """The address of another page about the same sections as this one."""
    return reverse(route, args=arguments) + ALL_SECTIONS * wants_all(request)
