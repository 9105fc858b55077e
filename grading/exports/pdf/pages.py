"""One student's feedback, laid out for paper. Nothing on it depends on colour."""

from collections.abc import Iterator, Sequence

from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Flowable, HRFlowable, Paragraph

from grading.exports.pdf.fonts import BOLD, FONT, markup
from grading.feedback.annotations import ANSWER, STEP, STRENGTH
from grading.feedback.content import Feedback, Met
from grading.feedback.highlights import Mark, Segment, essay_marks, legend, listed_marks, segments
from grading.feedback.kinds import KINDS, Style
from grading.feedback.labels import COMMENT, verdict

_BODY = ParagraphStyle("body", fontName=FONT, fontSize=10, leading=14.5, spaceAfter=4)
_NAME = ParagraphStyle("name", _BODY, fontSize=18, leading=23, spaceAfter=2)
_HEADING = ParagraphStyle(
    "heading", _BODY, fontName=BOLD, fontSize=11.5, spaceBefore=11, spaceAfter=4
)
_KEY = ParagraphStyle("key", _BODY, fontSize=8.5, leading=13, spaceAfter=6)
_ESSAY = ParagraphStyle("essay", _BODY, fontSize=10.5, leading=19, spaceAfter=7)
_SIGNS = {Met.YES: "✓", Met.PARTLY: "◐", Met.UNSURE: "?", Met.NO: "✗", Met.WAIVED: "–"}


class _Heading(Paragraph):  # type: ignore[misc]
    """Goes to the next page rather than stand alone at the foot of this one."""

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        size: tuple[float, float] = super().wrap(width, height)
        return size if height > 4 * _ESSAY.leading else (width, height + 1)


def feedback_pages(student: str, subtitle: str, feedback: Feedback) -> Iterator[Flowable]:
    yield Paragraph(markup(student), _NAME)
    yield Paragraph(markup(subtitle), _BODY)
    yield HRFlowable(width="100%", color="black", thickness=0.75, spaceAfter=8)
    for level in feedback.levels:
        score = f'<font name="{BOLD}" size="12">{level.score:g} out of {level.maximum:g}</font>'
        described = f" – {markup(level.description)}" if level.description else ""
        yield Paragraph(f"{markup(level.name)}: {score}{described}", _BODY)
    yield from _section(COMMENT, [markup(feedback.comment)] if feedback.comment else [])
    yield from _section(KINDS[STRENGTH].heading, [markup(s.text) for s in feedback.of(STRENGTH)])
    steps = [f"{n}. {markup(step.text)}" for n, step in enumerate(feedback.steps, 1)]
    yield from _section(KINDS[STEP].heading, steps)
    requirements = [
        f"{_tag(f'R{line.number}')} {markup(line.text)} "
        f"&nbsp;{_SIGNS[line.met]}&nbsp;{verdict(line)}"
        for line in feedback.requirements
        if line.met != Met.UNREAD
    ]
    yield from _section(KINDS[ANSWER].heading, requirements)
    if feedback.text:
        yield _Heading("Your essay", _HEADING)
        yield from _essay(feedback)
    for kind, marks in listed_marks(feedback):
        said = ((m.label, f"{m.annotation.text} {m.annotation.quote}".strip()) for m in marks)
        yield from _section(kind.heading, [f"{_tag(tag)} {markup(s)}" for tag, s in said if s])


def _section(heading: str, lines: Sequence[str]) -> Iterator[Flowable]:
    if lines:
        yield _Heading(heading, _HEADING)
        yield from (Paragraph(line, _BODY) for line in lines)


def _essay(feedback: Feedback) -> Iterator[Flowable]:
    marks = essay_marks(feedback)
    if key := [f"{_tag(label)} {markup(kind.legend)}" for label, kind in legend(feedback)]:
        yield Paragraph(" &nbsp; ".join([*key, "Each ends at its ] sign."]), _KEY)
    # A paragraph for each line: one long one would be laid out again for every page it fills.
    lines = [""]
    for segment in segments(feedback.text, marks):
        lines[-1] += "".join(f"{_tag(mark.label)}&nbsp;" for mark in segment.opening)
        first, *others = (_marked(line, segment) for line in segment.text.split("\n"))
        lines[-1] += first
        lines += others
        end = segment.start + len(segment.text)
        lines[-1] += "".join(_closing(mark) for mark in segment.marks if mark.end == end)
    yield from (Paragraph(line, _ESSAY) for line in lines if line)


def _marked(words: str, segment: Segment) -> str:
    drawn, styles = markup(words), {mark.kind.style for mark in segment.marks}
    if drawn and Style.SHADED in styles:
        drawn = _shaded(drawn)
    return _underlined(drawn) if drawn and styles & {Style.UNDERLINED, Style.WAVY} else drawn


def _tag(label: str) -> str:
    padded = f" {label} ".replace(" ", "&nbsp;")
    return f'<font name="{BOLD}" size="8" color="white" backColor="black">{padded}</font>'


def _closing(mark: Mark) -> str:
    """Shows where each of two overlapping marks ends, even if a copier drops the shading."""
    label = mark.label.replace(" ", "&nbsp;")
    return f'<font name="{BOLD}">]</font><font name="{BOLD}" size="6.5">{label}</font>'


def _shaded(drawn: str) -> str:
    return f'<font backColor="#dedede">{drawn}</font>'


def _underlined(drawn: str) -> str:
    return f'<u width="1" offset="-3.5">{drawn}</u>'
