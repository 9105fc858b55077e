"""Draws a `Feedback`: its highlights, its lists and its labels."""

from django import template
from django.utils.safestring import SafeString

from assignments.models import Article
from grading.feedback import highlights, labels
from grading.feedback.content import Checked, Feedback, Met
from grading.feedback.kinds import KINDS

register = template.Library()
register.filter("marks_of", highlights.marks_of)
register.filter("listed_marks", highlights.listed_marks)
register.filter("pinned_pages", highlights.pinned_pages)
register.filter("legend", highlights.legend)
register.filter("comment_on", Feedback.comment_on)
register.filter("answers", Feedback.answers)

_TONES = {Met.YES: "success", Met.PARTLY: "warning", Met.UNSURE: "warning", Met.NO: "error"}


@register.filter
def verdict(met: Met) -> str:
    """A verdict as a teacher reads it."""
    return labels.VERDICTS[met]


@register.filter
def student_verdict(line: Checked) -> str:
    return labels.verdict(line, with_note=False)


@register.filter
def tone(met: Met) -> str:
    """The CSS class of a verdict's badge."""
    return _TONES.get(met, "neutral")


@register.simple_tag
def heading(kind: str) -> str:
    return labels.COMMENT if kind == "comment" else KINDS[kind].heading


@register.simple_tag
def highlighted_essay(feedback: Feedback, pointers: bool = False) -> SafeString:
    return highlights.to_html(feedback.text, highlights.essay_marks(feedback, pointers=pointers))


@register.simple_tag
def highlighted_article(article: Article, feedback: Feedback) -> SafeString:
    return highlights.to_html(article.text, highlights.source_marks(feedback, article.position))
