"""Sentences and words, as offsets into the text they came from."""

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from nltk.tokenize.punkt import PunktSentenceTokenizer

_ABBREVIATIONS = "mr mrs ms dr prof st mt jr sr vs e.g i.e a.m p.m u.s u.k pg pp para"
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_LINE = re.compile(r"[^\n]+")
# Punkt knows only straight quotes. One character for one keeps the offsets.
_STRAIGHT = str.maketrans("“”‘’", "\"\"''")
# Learners often leave out the space after a full stop.
_UNSPACED_STOP = re.compile(r"(?<=[a-z]{2}[.!?])(?=[A-Z](?:[a-z']|\s))")


class Span(NamedTuple):
    start: int
    end: int


@cache
def _punkt() -> "PunktSentenceTokenizer":
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    return PunktSentenceTokenizer(parameters)


def sentences(text: str) -> list[Span]:
    """Each sentence, without the space around it. A line break always ends one."""
    spans = []
    for line in _LINE.finditer(text.translate(_STRAIGHT)):
        for start, end in _punkt().span_tokenize(line[0]):
            cuts = [stop.start() for stop in _UNSPACED_STOP.finditer(line[0], start, end)]
            for left, right in zip([start, *cuts], [*cuts, end], strict=True):
                piece = line[0][left:right]
                if piece.strip():
                    first = line.start() + left + len(piece) - len(piece.lstrip())
                    spans.append(Span(first, first + len(piece.strip())))
    return spans


def words(text: str) -> list[str]:
    return _WORD.findall(text)
