"""Keeps OCR's mistakes from a student, who would take them for their own."""

import re
from dataclasses import replace

from django.utils.text import capfirst

from grading.feedback.advice.wording import QUOTATION, letters, shortened
from grading.feedback.annotations import NOTE, Annotation
from grading.feedback.content import Feedback
from grading.feedback.kinds import KINDS

_SOURCE_CHARACTERS = 80


def without_the_text(feedback: Feedback) -> Feedback:
    """The same feedback with no word of the essay in it. The pictures stand for the essay."""
    remarks = tuple(
        replace(one, start=None, end=None, text=_unquoted(one, feedback))
        for one in feedback.annotations
        if KINDS[one.kind].remark
    )
    return replace(feedback, text="", annotations=remarks)


def _unquoted(remark: Annotation, feedback: Feedback) -> str:
    """Advice that quotes the essay points to the article's words there instead, if it has any."""
    essay = letters(feedback.words(remark))
    used = (e.quote for e in feedback.evidence if e.quote and e.span == remark.span)
    source = shortened(next(used, "").rstrip("."), _SOURCE_CHARACTERS)

    def instead(quotation: re.Match[str]) -> str:
        if letters(quotation["words"]) not in essay:
            return quotation[0]
        if remark.text.endswith("not ", 0, quotation.start()):
            return "what you wrote"
        if quotation["colon"]:
            return f": “{source}”" if source else ""
        place = f"your sentence about “{source}”" if source else "one of your sentences"
        return str(capfirst(place)) if quotation.start() == 0 else place

    return remark.text if remark.kind == NOTE else QUOTATION.sub(instead, remark.text)
