"""Draws highlights from offsets. However marks overlap, the text comes out once and whole."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from django.forms.utils import flatatt
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString

from grading.feedback.annotations import ANSWER, NOTE, Annotation, Tag
from grading.feedback.content import Feedback, Met, PagePicture
from grading.feedback.kinds import KINDS, Kind, Style

COLOURS = 6  # static/css/highlights.css has this many; the labels tell any more apart
LONGEST_UNDERLINE = 200  # characters: about two sentences


@dataclass(frozen=True)
class Mark:
    """An annotation with the number that it is shown under."""

    annotation: Annotation
    number: int
    words: str = ""  # those that it marks
    unsure: bool = False
    repeat: bool = False  # a further span under the same number
    in_source: bool = False  # drawn on the article, and not on the essay

    @property
    def kind(self) -> Kind:
        return KINDS[self.annotation.kind]

    @property
    def style(self) -> Style:
        """Its kind's, except that a whole paragraph is labelled and not underlined."""
        long = self.kind.style == Style.UNDERLINED and self.end - self.start > LONGEST_UNDERLINE
        return Style.LABELLED if long else self.kind.style

    @property
    def start(self) -> int:
        return self.annotation.start or 0

    @property
    def end(self) -> int:
        return self.annotation.end or 0

    @property
    def id(self) -> str:
        """Such as "e2", for links. Its source in the article is "e2-source"."""
        return f"{self.kind.prefix}{self.number}{'-source' if self.in_source else ''}"

    @property
    def twin(self) -> str:
        """The id of the same annotation's mark on the other text, if it has a source."""
        return replace(self, in_source=not self.in_source).id if self.annotation.source else ""

    @property
    def label(self) -> str:
        """Drawn where the mark begins, so that colour never carries meaning alone."""
        name = self.kind.names.get(self.annotation.code, self.annotation.code)
        doubt = "?" if self.unsure else " ≠" if self.mismatch else ""
        return self.kind.label.format(n=self.number, name=name) + doubt

    @property
    def mismatch(self) -> bool:
        return Tag.MISMATCH in self.annotation.tags

    @property
    def colour(self) -> str:
        """The CSS class that colours it and its label."""
        kind = Tag.MISMATCH if self.mismatch else self.annotation.kind
        return requirement_colour(self.number) if kind == ANSWER else kind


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


def marks_of(feedback: Feedback, kind: str) -> list[Mark]:
    """One kind's annotations, counted from 1. Answers take their requirement's number."""
    if kind != ANSWER:
        return [Mark(a, n, feedback.words(a)) for n, a in enumerate(feedback.of(kind), 1)]
    return [
        Mark(answer, line.number, feedback.words(answer), line.met == Met.UNSURE, repeat=i > 0)
        for line in feedback.requirements
        for i, answer in enumerate(feedback.answers(line.key))
    ]


def essay_marks(feedback: Feedback, *, pointers: bool = False) -> list[Mark]:
    """The marks to draw on the essay. `pointers` adds the unseen ones that advice links to."""
    drawn = (key for key, kind in KINDS.items() if pointers or kind.style != Style.POINTER)
    return [mark for key in drawn for mark in marks_of(feedback, key) if mark.end]


def source_marks(feedback: Feedback, article: int) -> list[Mark]:
    """The marks to draw on one article: the sentences of it that the essay uses."""
    return [
        Mark(replace(mark.annotation, start=at.start, end=at.end), mark.number, in_source=True)
        for mark in essay_marks(feedback)
        if (at := mark.annotation.source) and at.article == article
    ]


def pinned_pages(feedback: Feedback) -> list[tuple[PagePicture, list[Mark]]]:
    """Each picture of an essay on paper, with the notes that are pinned to it."""
    pinned = [(mark, mark.annotation.pin) for mark in marks_of(feedback, NOTE)]
    return [
        (page, [mark for mark, pin in pinned if pin and pin.page == page.id])
        for page in feedback.pages
    ]


def listed_marks(feedback: Feedback) -> list[tuple[Kind, list[Mark]]]:
    """Each kind that is listed under the essay and has anything to list."""
    lists = ((kind, marks_of(feedback, key)) for key, kind in KINDS.items() if kind.listed)
    return [(kind, marks) for kind, marks in lists if marks]


def legend(feedback: Feedback) -> list[tuple[str, Kind]]:
    """The kinds drawn on this essay that need explaining, each with its label less the number."""
    drawn = {mark.annotation.kind: mark.kind for mark in essay_marks(feedback)}
    return [(k.label.format(n="", name="").strip(), k) for k in drawn.values() if k.legend]


def requirement_colour(number: int) -> str:
    return f"colour-{(number - 1) % COLOURS + 1}"


def to_html(text: str, marks: Sequence[Mark]) -> SafeString:
    """Labels are attributes that CSS draws, so the element's text is exactly the stored text."""
    return SafeString("".join(_html(segment) for segment in segments(text, marks)))


def _html(segment: Segment) -> str:
    html: str = conditional_escape(segment.text)
    for mark in reversed(segment.marks):
        opens = mark.start == segment.start
        attributes = {
            "class": f"{mark.style} {mark.colour}",
            "id": opens and not mark.repeat and mark.id,
            "data-mark": mark.id,
            "data-twin": mark.twin,
            "data-layer": mark.kind.layer,
            "data-label": opens and mark.label,
        }
        present = {name: value for name, value in attributes.items() if value}
        html = format_html("<mark{}>{}</mark>", flatatt(present), html)
    return html
