"""Cuts text into paragraphs, sentences, clauses and words, as offsets into it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from nltk.tokenize.punkt import PunktSentenceTokenizer

_ABBREVIATIONS = "mr mrs ms dr prof st mt jr sr vs e.g i.e a.m p.m u.s u.k pg pp para"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"  # footnote marks, which belong to no word
_WORD = re.compile(rf"[^\W_{_RAISED}]+(?:['’][^\W_{_RAISED}]+)*")
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
# Punkt knows only straight quotes and brackets. One character for one keeps the offsets.
_STRAIGHT = str.maketrans("“”‘’" + _RAISED, "\"\"''" + ")" * len(_RAISED))
# Learners often leave out the space after a full stop.
_UNSPACED_STOP = re.compile(r"(?<=[a-z]{2}[.!?])(?=[A-Z](?:[a-z']|\s))")
_ELLIPSIS = re.compile(r"\.(?: ?\.){2,}+")
_NEW_SENTENCE = re.compile(r"[\"')\]]* +[\"'(]?[A-Z]")
_ONLY_MARKS = re.compile(r"[\s.…!?,;:\"'“”‘’()\[\]]*")
_TRAILING = re.compile(r"(?:(?<=\S)[\"”] ?)?\([^().]{0,60}\d[^()]{0,20}\)[.,]?(?= +[\"“A-Z]|$)")

_LONGEST_SENTENCE = 64  # words; beyond it, full stops are taken to have been left out
_LONGEST_PIECE = 32  # of such a sentence
_LONGEST_CLAUSE = 36
_SHORTEST_PIECE = 5
_SUBJECT = r"(?:i|we|he|she|it|they|you|there|my|the|this)\b"
# From the surest boundary to the least sure. Each matches the space to cut at.
_CLAUSE_BOUNDARIES = [
    re.compile(source, re.IGNORECASE)
    for source in (
        r"(?<=[;.!?。！？；])\s+",
        rf"(?<=,)\s+(?=(?:and |but |so |then )?{_SUBJECT})",
        rf"(?<!\s)\s+(?=(?:and|but|so|then|also) {_SUBJECT})",
        r"(?<=[,:，])\s+",
    )
]
_ANY_BOUNDARIES = [
    _CLAUSE_BOUNDARIES[0],
    re.compile(r"(?<=[a-z,])\s+(?=(?:The|This|That|They|There|It|In|We|He|She|My|Also|But) )"),
    *_CLAUSE_BOUNDARIES[1:],
    re.compile(r"(?<!\s)\s+(?=(?:i|we|he|she|they|and|but|because) )", re.IGNORECASE),
    re.compile(r"\s+"),
]


class Span(NamedTuple):
    start: int
    end: int


def paragraphs(text: str) -> list[Span]:
    """Return each line that is not blank, without the space around it."""
    return [Span(*line.span()) for line in _LINE.finditer(text)]


def sentences(text: str) -> list[Span]:
    """Return each sentence, without the space around it. A line break always ends one.

    Text with no full stops is cut into pieces of a sentence's size.
    """
    marked = _ELLIPSIS.sub(_as_pause, text.translate(_STRAIGHT))
    return [
        piece
        for paragraph in paragraphs(text)
        for sentence in _join_stray_marks(text, _punctuated(marked, paragraph))
        for piece in _sentence_sized(text, sentence)
    ]


def clauses(text: str, sentence: Span) -> list[Span]:
    """Return the sentence whole, or its clauses if it runs on."""
    return _cut(text, sentence, _LONGEST_CLAUSE, _CLAUSE_BOUNDARIES)


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def word_count(text: str) -> int:
    """Count as a word processor does, so that "car-free" and "4,000" are one word each."""
    return len([piece for piece in text.split() if piece.isalpha() or _WORD.search(piece)])


def word_spans(text: str) -> list[Span]:
    return [Span(*word.span()) for word in _WORD.finditer(text)]


@cache
def _punkt() -> "PunktSentenceTokenizer":
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    return PunktSentenceTokenizer(parameters)


def _as_pause(ellipsis: re.Match[str]) -> str:
    """Hide an ellipsis from Punkt, leaving one stop if a new sentence follows it."""
    ends = _NEW_SENTENCE.match(ellipsis.string, ellipsis.end())
    return "-" * (len(ellipsis[0]) - 1) + ("!" if ends else "-")


def _punctuated(text: str, paragraph: Span) -> Iterator[Span]:
    line = text[paragraph.start : paragraph.end]
    for start, end in _punkt().span_tokenize(line):
        cuts = [stop.start() for stop in _UNSPACED_STOP.finditer(line, start, end)]
        for left, right in zip([start, *cuts], [*cuts, end], strict=True):
            if piece := _LINE.search(line, left, right):
                yield Span(paragraph.start + piece.start(), paragraph.start + piece.end())


def _join_stray_marks(text: str, pieces: Iterator[Span]) -> list[Span]:
    """Give the sentence before them any stray punctuation, or a citation in brackets."""
    joined: list[Span] = []
    for piece in pieces:
        stray = _ONLY_MARKS.fullmatch(text, *piece)
        trailing = stray or _TRAILING.match(text, *piece)
        if trailing and joined:
            joined[-1] = Span(joined[-1].start, trailing.end())
            rest = _LINE.search(text, trailing.end(), piece.end)
            joined += [Span(*rest.span())] if rest else []
        elif not stray:
            joined.append(piece)
    return joined


def _sentence_sized(text: str, sentence: Span) -> list[Span]:
    if len(text[sentence.start : sentence.end].split()) <= _LONGEST_SENTENCE:
        return [sentence]
    return _cut(text, sentence, _LONGEST_PIECE, _ANY_BOUNDARIES)


def _cut(text: str, span: Span, longest: int, boundaries: Sequence[re.Pattern[str]]) -> list[Span]:
    """Halve a span at the surest boundary nearest its middle, until each piece is short enough."""
    length = len(text[span.start : span.end].split())
    if length <= longest:
        return [span]
    # Keeping away from the ends also bounds the depth of the recursion.
    margin = max(_SHORTEST_PIECE / length, 0.1) * (span.end - span.start)
    for boundary in boundaries:
        gaps = [
            gap
            for gap in boundary.finditer(text, span.start, span.end)
            if span.start + margin < gap.start() and gap.end() < span.end - margin
        ]
        if gaps:
            gap = min(gaps, key=lambda gap: abs(2 * gap.start() - span.start - span.end))
            halves = Span(span.start, gap.start()), Span(gap.end(), span.end)
            return [piece for half in halves for piece in _cut(text, half, longest, boundaries)]
    return [span]
