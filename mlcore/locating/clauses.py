"""The pieces that a located span is made of: sentences, and the clauses of run-on ones."""

import re

from mlcore.text import Span, sentences, words

_LONGEST = 36  # words; a longer sentence is cut at a clause boundary
_SHORTEST = 5
_SUBJECT = r"(?:i|we|he|she|it|they|you|there|my|the|this)\b"
# From the surest boundary to the least sure. Each matches the space to cut at.
_BOUNDARIES = [
    re.compile(source, re.IGNORECASE)
    for source in (
        r"(?<=[;.!?。！？；])\s+",
        rf"(?<=,)\s+(?=(?:and |but |so |then )?{_SUBJECT})",
        rf"\s+(?=(?:and|but|so|then|also) {_SUBJECT})",
        r"(?<=[,:，])\s+",
    )
]
_UNPUNCTUATED = [
    re.compile(r"\s+(?=(?:i|we|he|she|they|and|but|because) )", re.I),
    re.compile(r"\s+"),
]


def clauses(text: str) -> list[Span]:
    """In order, with no overlap. Stray punctuation belongs to none."""
    return [
        clause
        for sentence in sentences(text)
        for clause in _cut(text, sentence)
        if words(text[clause.start : clause.end])
    ]


def covering(pieces: list[Span], span: tuple[int, int]) -> range:
    """Which pieces a labelled span means. A few characters of a neighbour do not count."""
    overlaps = [min(end, span[1]) - max(start, span[0]) for start, end in pieces]
    meant = [
        i
        for i, (overlap, (start, end)) in enumerate(zip(overlaps, pieces, strict=True))
        if overlap > 0 and (overlap >= 0.4 * (end - start) or overlap == max(overlaps))
    ]
    return range(meant[0], meant[-1] + 1) if meant else range(0)


def _cut(text: str, span: Span) -> list[Span]:
    length = len(text[span.start : span.end].split())
    if length <= _LONGEST:
        return [span]
    margin = _SHORTEST / length * (span.end - span.start)
    for boundary in _BOUNDARIES + (_UNPUNCTUATED if length > 2 * _LONGEST else []):
        gaps = [
            gap
            for gap in boundary.finditer(text, span.start, span.end)
            if span.start + margin < gap.start() and gap.end() < span.end - margin
        ]
        if gaps:
            gap = min(gaps, key=lambda gap: abs(2 * gap.start() - span.start - span.end))
            left, right = Span(span.start, gap.start()), Span(gap.end(), span.end)
            return _cut(text, left) + _cut(text, right)
    return [span]
