"""Draws highlights from offsets. However marks overlap, the text comes out once and whole."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString

from grading.feedback.content import Feedback, Met

COLOURS = 6  # static/css/highlights.css has this many; the labels tell any more apart


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    id: str  # such as "e2": the element where the mark begins has it, for links
    style: str  # CSS classes
    label: str  # drawn where the mark begins, so that colour never carries meaning alone


@dataclass(frozen=True)
class Segment:
    start: int
    text: str
    marks: tuple[Mark, ...]

    @property
    def opening(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.start == self.start]


def segments(text: str, marks: Iterable[Mark]) -> Iterator[Segment]:
    """The text, cut wherever a mark begins or ends."""
    marks = [mark for mark in marks if 0 <= mark.start < mark.end <= len(text)]
    cuts = sorted({0, len(text), *(m.start for m in marks), *(m.end for m in marks)})
    for start, end in pairwise(cuts):
        yield Segment(start, text[start:end], tuple(m for m in marks if m.start <= start < m.end))


def essay_marks(feedback: Feedback) -> list[Mark]:
    """Requirements are r1, r2…, evidence e1, e2… and the teacher's notes n1, n2…"""
    marks = [
        Mark(line.start, line.end, f"r{line.number}", requirement_style(line.number), label)
        for line in feedback.requirements
        if line.start is not None and line.end is not None
        for label in [f"R{line.number}{'?' if line.met == Met.UNSURE else ''}"]
    ]
    marks += [
        Mark(span.start, span.end, f"e{n}", "evidence", f"E{n}")
        for n, span in enumerate(feedback.evidence, 1)
    ]
    marks += [
        Mark(note.start, note.end, f"n{n}", "note", f"Note {n}")
        for n, note in enumerate(feedback.notes, 1)
        if note.start is not None and note.end is not None
    ]
    return marks


def source_marks(feedback: Feedback, article: int) -> list[Mark]:
    """The sentences of one article that the essay uses: s1 is the source of e1."""
    return [
        Mark(span.source.start, span.source.end, f"s{n}", "evidence", f"E{n}")
        for n, span in enumerate(feedback.evidence, 1)
        if span.source and span.source.article == article
    ]


def requirement_style(number: int) -> str:
    return f"requirement colour-{(number - 1) % COLOURS + 1}"


def to_html(text: str, marks: Sequence[Mark]) -> SafeString:
    """Labels are attributes that CSS draws, so the element's text is exactly the stored text."""
    return SafeString("".join(_html(segment) for segment in segments(text, marks)))


def _html(segment: Segment) -> str:
    html: str = conditional_escape(segment.text)
    for mark in reversed(segment.marks):
        html = format_html(
            '<mark class="{}" data-mark="{}"{}>{}</mark>',
            mark.style,
            mark.id,
            format_html(' id="{}" data-label="{}"', mark.id, mark.label)
            if mark.start == segment.start
            else "",
            html,
        )
    return html
