"""Tags for links between pages."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from assignments.access import sections_of
from assignments.models import Assignment
from grading.web.sections import ALL_SECTIONS, in_scope, wants_all

register = template.Library()

_COMBINED = ("assignment", "insights", "accept", "checks")  # these can show all sections at once
_SEPARATE = ("upload", "scorer", "hand-back", "assignment-settings", "history")


@register.simple_tag(takes_context=True)
def tab(context: template.Context, label: str, route: str, *arguments: int) -> SafeString:
    request, path = context["request"], reverse(route, args=arguments)
    url = in_scope(request, route, *arguments) if route in _COMBINED else path
    current = "page" if request.path == path else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, current, label)


@register.simple_tag(takes_context=True)
def scoped_url(context: template.Context, route: str, *arguments: int) -> str:
    return in_scope(context["request"], route, *arguments)


@register.inclusion_tag("marking/sections.html", takes_context=True)
def section_links(context: template.Context, assignment: Assignment) -> dict[str, Any]:
    """Links to this page in each section, and in all of them together."""
    request = context["request"]
    sections, here = sections_of(request.user, assignment), request.resolver_match.url_name
    every = wants_all(request) and here in _COMBINED
    route = here if here in _COMBINED + _SEPARATE else "assignment"
    links = [
        (one.classroom.name, reverse(route, args=[one.pk]), one == assignment and not every)
        for one in sections
    ]
    combined = reverse(here if here in _COMBINED else "assignment", args=[assignment.pk])
    links.append((f"All {len(sections)} sections", combined + ALL_SECTIONS, every))
    return {"links": links if len(sections) > 1 else []}
