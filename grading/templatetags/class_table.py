"""Tags for the class table."""

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from grading.feedback.labels import FLAGS

register = template.Library()


@register.filter
def flag_name(code: str) -> str:
    return FLAGS.get(code, "Flagged")


@register.simple_tag(takes_context=True)
def sort_heading(
    context: template.Context, label: str, column: str, position: int | str = ""
) -> SafeString:
    """A column heading that sorts by the column, and reverses the sort when chosen again."""
    column, order = f"{column}{position}", context["filters"].order
    direction = {column: "ascending", f"-{column}": "descending"}.get(order, "none")
    query = context["request"].GET.copy()
    query.pop("page", None)
    query["sort"] = f"-{column}" if order == column else column
    html = '<th scope="col" aria-sort="{}"><a href="?{}">{}</a></th>'
    return format_html(html, direction, query.urlencode(), label)


@register.simple_tag(takes_context=True)
def essay_url(context: template.Context, submission_id: int) -> str:
    """The link to an essay. From a filtered or sorted table, it takes the table's list along."""
    if not context["own_list"]:
        return reverse("review", args=[submission_id])
    ids = [context["assignment"].pk, submission_id]
    return reverse("review-from-table", args=ids, query=context["request"].GET)
