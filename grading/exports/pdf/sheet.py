"""One student's feedback, as the data that `feedback.typ` lays out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from grading.feedback.annotations import ANSWER, STEP, STRENGTH
from grading.feedback.content import Feedback, Met
from grading.feedback.highlights import (
    Mark,
    essay_marks,
    legend,
    listed_marks,
    pinned_pages,
    segments,
)
from grading.feedback.kinds import KINDS
from grading.feedback.labels import COMMENT, verdict

_SIGNS = {Met.YES: "✓", Met.PARTLY: "◐", Met.UNSURE: "?", Met.NO: "✗", Met.WAIVED: "–"}
# In scripts that part words with spaces, a longer word than this could run off the page.
_UNBROKEN = re.compile("[!-\u06ff\u0900-\u0dff\u1e00-\u1fff]{30}(?=\\S)")

Line = tuple[str, str]  # a label, or none, and the words after it


@dataclass(frozen=True)
class Section:
    heading: str
    lines: list[Line]


@dataclass(frozen=True)
class Run:
    """Words of the essay under the same marks, and the labels of those that begin and end here."""

    text: str
    styles: list[str]
    opening: list[str]
    closing: list[str]


@dataclass(frozen=True)
class PinnedPage:
    file: str
    width: int
    height: int
    description: str
    pins: list[tuple[str, float, float]]  # a label, and its share of the way across and down


@dataclass(frozen=True)
class Sheet:
    name: str
    levels: list[tuple[str, str, str]]
    before: list[Section]
    pictures: list[PinnedPage]
    legend: list[Line]
    essay: list[list[Run]]
    after: list[Section]


def sheet_of(feedback: Feedback, name: str) -> Sheet:
    checklist = [
        (f"R{line.number}", f"{line.text}  {_SIGNS[line.met]}\xa0{verdict(line)}")
        for line in feedback.requirements
        if line.met != Met.UNREAD
    ]
    before = {
        COMMENT: [
            ("", feedback.comment),
            *(
                ("", f"{level.name}: {said}")
                for level in feedback.levels
                if (said := feedback.comment_on(level.key))
            ),
        ],
        KINDS[STRENGTH].heading: [("", praise.text) for praise in feedback.of(STRENGTH)],
        KINDS[STEP].heading: [("", f"{n}. {s.text}") for n, s in enumerate(feedback.steps, 1)],
        KINDS[ANSWER].heading: checklist,
    }
    after = {
        kind.heading: [(m.label, _said(m)) for m in marks] for kind, marks in listed_marks(feedback)
    }
    return Sheet(
        name=_breakable(name),
        levels=[
            (x.name, f"{x.score:g} out of {x.maximum:g}", x.description) for x in feedback.levels
        ]
        + ([("Total", str(feedback.total), "")] if feedback.total else []),
        before=_sections(before.items()),
        pictures=_pictures(feedback),
        legend=[(label, kind.legend) for label, kind in legend(feedback)],
        essay=_paragraphs(feedback),
        after=_sections(after.items()),
    )


def _said(mark: Mark) -> str:
    text, quote = mark.annotation.text, mark.annotation.quote
    said = f"{text} {mark.kind.quote_intro} “{quote}”" if text and quote else text or quote
    return f"{said} ({mark.annotation.cited})" if mark.annotation.cited else said


def picture_file(page_id: int) -> str:
    return f"{page_id}.jpg"


def _pictures(feedback: Feedback) -> list[PinnedPage]:
    return [
        PinnedPage(
            picture_file(page.id),
            page.width,
            page.height,
            f"Page {number}, as it was handed in",
            [(m.label, p.x / p.WHOLE, p.y / p.WHOLE) for m in marks if (p := m.annotation.pin)],
        )
        for number, (page, marks) in enumerate(pinned_pages(feedback), 1)
    ]


def _sections(parts: Iterable[tuple[str, list[Line]]]) -> list[Section]:
    sections = (
        Section(heading, [(label, _breakable(words)) for label, words in lines if words])
        for heading, lines in parts
    )
    return [section for section in sections if section.lines]


def _paragraphs(feedback: Feedback) -> list[list[Run]]:
    paragraphs: list[list[Run]] = []
    for segment in segments(feedback.text, essay_marks(feedback)):
        end, lines = segment.start + len(segment.text), segment.text.split("\n")
        styles = [str(mark.style) for mark in segment.marks]
        for place, line in enumerate(lines, 1):
            opening = [mark.label for mark in segment.opening if place == 1]
            closing = [m.label for m in segment.marks if m.end == end and place == len(lines)]
            if place > 1 or not paragraphs:
                paragraphs.append([])
            if line or opening or closing:
                paragraphs[-1].append(Run(_breakable(line), styles, opening, closing))
    return [runs for runs in paragraphs if runs]


def _breakable(text: str) -> str:
    return _UNBROKEN.sub("\\g<0>\u200b", text)
