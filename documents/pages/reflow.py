"""Joining lines into paragraphs, and mending the words that line ends broke."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low

from documents.cleaning import clean_text
from documents.formats.document import Document
from documents.formats.plain import ENDS_SENTENCE, LIST_ITEM
from documents.pages.furniture import strip_furniture
from documents.pages.lines import Line, Page, in_reading_order

_BULLET = re.compile(r"^[•●○▪◦‣\uf0a7\uf0b7] ?")
_BROKEN_WORD = re.compile(r"(?<![\w-])([\w-]*\w)[-‐]\n(\w+)(-?)")
_WORD = re.compile(r"\w+(?:-\w+)*")
# Words that open hyphenated compounds, and short ones that more often open a longer word.
_OPENS_COMPOUND = re.compile(
    r"well|self|non|half|ill|low|high|long|short|full|old|open|so|world|real|hard|best|first"
    r"|second|third|one|two|three|four|five|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
)
_CLOSES_COMPOUND = re.compile(r"based|free|term|known|related|called|friendly|year|old|scale|up")
_SHORTEST_HALF = 3
_SHORTEST_FULL_LINE = 25


def reflow(pages: list[Page]) -> Document:
    pages, margins = strip_furniture(pages)
    text = "\n\n".join(_BULLET.sub("", paragraph) for paragraph in _paragraphs(pages))
    text = clean_text(text.replace("\xad\n", ""))
    words = set(_WORD.findall(_BROKEN_WORD.sub(" ", text).casefold()))
    text = _BROKEN_WORD.sub(lambda broken: _mended(broken, words), text)
    text = re.sub(r"(?<=\S[—–/])\n(?!\n)", "", text)
    text = re.sub(r"(?<!\n)\n(?!\n)", " ", text)
    return Document(text, any(page.scanned for page in pages), margins)


def _paragraphs(pages: list[Page]) -> Iterator[str]:
    paragraph: list[str] = []
    previous: Line | None = None
    edge = 0.0
    for page in pages:
        lines = in_reading_order(page)
        spacing = _spacing(lines)
        for place, line in enumerate(lines):
            gap = line.middle - previous.middle if previous and place else 0
            if previous and _starts_paragraph(previous, line, edge, gap / spacing, page.scanned):
                yield "\n".join(paragraph)
                paragraph = []
            paragraph.append(line.text)
            previous, edge = line, _right_edge(line, lines)
    yield "\n".join(paragraph)


def _spacing(lines: list[Line]) -> float:
    """The distance between the lines of a paragraph, measured where a sentence runs on."""
    pairs = [(one, other) for one, other in pairwise(lines) if other.middle > one.middle]
    within = [(one, other) for one, other in pairs if _runs_on(one, other)] or pairs
    return median_low([other.middle - one.middle for one, other in within] or [1])


def _right_edge(line: Line, lines: list[Line]) -> float:
    """How far the lines of this line's column reach."""
    beside = [other.left for other in lines if other.left > line.right and other.level_with(line)]
    wall = min(beside, default=float("inf"))
    near = (other for other in lines if other.left < line.right and other.right > line.left)
    return max((other.right for other in near if other.right <= wall), default=line.right)


def _runs_on(one: Line, other: Line) -> bool:
    return not ENDS_SENTENCE.search(one.text) and other.text[0].islower()


def _starts_paragraph(previous: Line, line: Line, edge: float, gap: float, scanned: bool) -> bool:
    """`gap` is the distance between the two lines, as a multiple of the usual one."""
    letter = (line.right - line.left) / len(line.text)
    room = edge - previous.right
    short = room > letter * (len(line.text.split()[0]) + 5)
    if _BULLET.match(line.text) or (LIST_ITEM.match(line.text) and short):
        return True
    if _runs_on(previous, line) and len(previous.text) >= _SHORTEST_FULL_LINE:
        return gap > 1.3 and short
    resized = not scanned and abs(line.height - previous.height) > 0.2 * line.height
    indented = line.left - previous.left > 1.5 * letter and line.left < previous.right
    ended = bool(ENDS_SENTENCE.search(previous.text))
    return (
        gap > (1.3 if scanned else 1.15)
        or resized
        or (ended and (indented or bool(LIST_ITEM.match(line.text))))
        or ((short or len(previous.text) < _SHORTEST_FULL_LINE) and not _wraps(previous, line))
    )


def _wraps(previous: Line, line: Line) -> bool:
    """A narrow cell wraps in mid-sentence. A letter's "Dear Ben," does not."""
    return _runs_on(previous, line) and not previous.text.endswith(",")


def _mended(broken: re.Match[str], words: set[str]) -> str:
    """Keep the hyphen of "well-known" and drop that of "transpor-tation"."""
    start, end, more = broken.groups()
    first, second = start.casefold(), end.casefold()
    if first + second in words:
        compound = False
    else:
        compound = bool(
            f"{first}-{second}" in words
            or more
            or not (start.isalpha() and end.isalpha())
            or (end[0].isupper() and not start.isupper())
            or (_OPENS_COMPOUND.fullmatch(first) and len(second) > _SHORTEST_HALF)
            or _CLOSES_COMPOUND.fullmatch(second)
            or all(len(half) >= _SHORTEST_HALF and half in words for half in (first, second))
        )
    return f"{start}{'-' if compound else ''}{end}{more}"
