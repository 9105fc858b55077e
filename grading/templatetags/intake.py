"""Tags for the upload and matching pages."""

from collections.abc import Mapping

from django import template

from grading.intake.progress import progress_of

register = template.Library()
register.simple_tag(progress_of)


@register.filter
def of(names: Mapping[int, str], student_id: int) -> str:
    """One student's entry in `Roll.names`."""
    return names.get(student_id, "")
