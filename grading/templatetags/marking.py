from django import template
from django.utils.safestring import SafeString

from assignments.models import Article
from grading.feedback import highlights
from grading.feedback.content import Feedback

register = template.Library()
register.filter("requirement_style", highlights.requirement_style)


@register.filter
def score(value: float | None) -> str:
    """3 rather than 3.0."""
    return f"{value:g}" if isinstance(value, int | float) else ""


@register.filter
def chance(probability: float) -> str:
    """Never 0% or 100%: no model is that sure."""
    return f"{min(0.99, max(0.01, probability)):.0%}"


@register.simple_tag
def highlighted_essay(feedback: Feedback) -> SafeString:
    return highlights.to_html(feedback.text, highlights.essay_marks(feedback))


@register.simple_tag
def highlighted_article(article: Article, feedback: Feedback) -> SafeString:
    return highlights.to_html(article.text, highlights.source_marks(feedback, article.position))
