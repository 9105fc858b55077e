from django import template
from django.utils.safestring import SafeString

from grading.feedback import highlights
from grading.feedback.content import Feedback

register = template.Library()


@register.simple_tag
def essay_with_pointers(feedback: Feedback) -> SafeString:
    """The highlighted essay, with unseen marks for the strength (p0) and each step (p1, p2…)."""
    pointers = [
        highlights.Mark(remark.start, remark.end, f"p{n}", "pointer", "")
        for n, remark in enumerate([feedback.strength, *feedback.steps])
        if remark and remark.start is not None and remark.end is not None
    ]
    return highlights.to_html(feedback.text, [*pointers, *highlights.essay_marks(feedback)])


@register.filter
def evidence_with_sources(feedback: Feedback) -> list[tuple[str, str]]:
    """The student's words and the article's, for each piece of evidence."""
    sources = feedback.sources or ("",) * len(feedback.evidence)
    quotes = (feedback.text[span.start : span.end] for span in feedback.evidence)
    return list(zip(quotes, sources, strict=True))
