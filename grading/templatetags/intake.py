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


@register.filter
def last_part(name: str) -> str:
    """An upload item's name without the zips and folders around it."""
    return name.replace(" › ", "/").rpartition("/")[2]
