"""Filters for scores, chances and requirements' colours."""

from django import template

from grading.feedback import highlights
from grading.review.standings import total_of

register = template.Library()
register.filter("total", total_of)
register.filter("requirement_style", highlights.requirement_colour)


@register.filter
def score(value: float | None) -> str:
    """Formats a score: 3 rather than 3.0."""
    return f"{value:g}" if isinstance(value, int | float) else ""


@register.filter
def chance(probability: float) -> str:
    """Formats a probability, never as 0% or 100%: no model is that sure."""
    return f"{min(0.99, max(0.01, probability)):.0%}"
