"""Lines on a page, and the order in which they are read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from documents.formats.runs import Run

_PROSE_CHARACTERS = 15


@dataclass(frozen=True)
class Line:
    """Text with no wide gap in it, measured from the page's top left corner.

    `furniture` is set where the PDF itself says that the line is no part of the content.
    `number` is the paragraph or line number that stands beside it in the margin.
    """

    text: str
    left: float
    top: float
    right: float
    bottom: float
    furniture: bool = False
    number: int = 0

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def level_with(self, other: "Line") -> bool:
        return abs(self.middle - other.middle) < max(self.height, other.height) / 2


@dataclass(frozen=True)
class Page:
    """The lines of a `scanned` page are in no useful order, and their heights are rough."""

    lines: list[Line]
    height: float
    scanned: bool = False
    unseen: tuple[Run, ...] = ()


def in_reading_order(page: Page) -> list[Line]:
    """Order a page's lines for reading.

    Top to bottom, unless text stands side by side in columns or a table.
    """
    by_height = rows(page.lines)
    gaps = [
        (one.right, other.left)
        for row in by_height
        for one, other in pairwise(line for line in row if len(line.text) >= _PROSE_CHARACTERS)
        if other.left - one.right > one.height / 4
    ]
    if not (gaps or page.scanned) and _has_narrow_box(page.lines):
        return _as_written(page.lines)
    gaps = gaps or ([] if page.scanned else _beside_labels(by_height))
    if len(gaps) < (3 if page.scanned else 1):
        return [_joined(row) for row in by_height]
    if page.scanned or _written_across_columns(page.lines):
        return _by_columns(by_height, gaps)
    return _as_written(page.lines)


def _has_narrow_box(lines: list[Line]) -> bool:
    """Whether words that wrap beside other words were drawn in one go, as a box's or a cell's."""
    down = sorted(filter(_is_words, lines), key=lambda line: line.middle)
    beside = {
        line
        for one, other in pairwise(down)
        if other.top < one.bottom and (one.right < other.left or other.right < one.left)
        for line in (one, other)
    }
    return any(
        {one, other} <= beside and other.middle > one.bottom and other.left < one.right
        for one, other in pairwise(lines)
        if other.text[0].islower() and one.left < other.right
    )


def _beside_labels(by_height: list[list[Line]]) -> list[tuple[float, float]]:
    """The gaps beside a table's narrow cell whose words wrap, such as "Evidence from the text"."""
    return [
        (below[at].right, below[at + 1].left)
        for above, below in pairwise(by_height)
        for at in range(min(len(above), len(below)) - 1)
        if abs(above[at + 1].left - below[at + 1].left) < below[at].height / 4
        and all(_is_words(line) for line in (*above[at : at + 2], *below[at : at + 2]))
        and any(line.text[0].islower() for line in below[at : at + 2])
    ]


def _is_words(line: Line) -> bool:
    """Whether a line holds words, unlike a bullet or a list's number."""
    return sum(map(str.isalpha, line.text)) > 1 and not re.fullmatch(r"\(?\w+[.)]", line.text[:5])


def _written_across_columns(lines: list[Line]) -> bool:
    """Whether lines were drawn a row at a time, though their sentences run down the page."""
    left = [
        one
        for one, other in pairwise(lines)
        if one.level_with(other) and min(len(one.text), len(other.text)) >= _PROSE_CHARACTERS
    ]
    if left:
        return sum(line.text[0].islower() for line in left) > max(2, len(lines) / 4)
    # Beside narrow cells: whether two rows running were each drawn across.
    across = [one.level_with(other) for one, other in pairwise(lines)]
    return any(
        first and second and lines[at + 2].text[0].islower()
        for at, (first, second) in enumerate(zip(across, across[2:], strict=False))
    )


def _as_written(lines: list[Line]) -> list[Line]:
    """Order lines as they were drawn, moving text boxes into place.

    Word processors write a column or a cell at a time, but text boxes whenever they like.
    """
    strips: list[list[Line]] = []
    for line in lines:
        last = strips[-1][-1] if strips else None
        beside = last and last.level_with(line) and last.left < line.left
        if last and beside and min(len(last.text), len(line.text)) < 4:
            strips[-1][-1] = _joined([last, line])
        elif last and line.bottom > last.top:
            strips[-1].append(line)
        else:
            strips.append([line])
    ordered: list[list[Line]] = []
    for strip in strips:
        below = (place for place, other in enumerate(ordered) if _is_below(other[0], strip[0]))
        ordered.insert(next(below, len(ordered)), strip)
    return [line for strip in ordered for line in strip]


def _is_below(line: Line, other: Line) -> bool:
    return line.top > other.bottom and line.left < other.right and other.left < line.right


def rows(lines: Iterable[Line]) -> list[list[Line]]:
    """Lines that are level with each other, from left to right, for each height in turn."""
    found: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.middle):
        if found and found[-1][0].level_with(line):
            found[-1].append(line)
        else:
            found.append([line])
    return [sorted(row, key=lambda line: line.left) for row in found]


def _joined(row: list[Line]) -> Line:
    return replace(
        max(row, key=lambda line: len(line.text)),
        text=" ".join(line.text for line in row),
        left=row[0].left,
        right=max(line.right for line in row),
        number=max(line.number for line in row),
    )


def _by_columns(by_height: list[list[Line]], gaps: list[tuple[float, float]]) -> list[Line]:
    """Read down each side of the gutter. A line across it, such as a title, starts afresh."""
    places = [end - (end - start) / 10 for start, end in gaps]
    gutter = max(places, key=lambda place: sum(start < place < end for start, end in gaps))
    ordered: list[Line] = []
    band: list[Line] = []
    for row in [*by_height, []]:
        if row and not any(line.left + line.height < gutter < line.right for line in row):
            band += row
            continue
        left = [line for line in band if line.right <= gutter]
        right = [line for line in band if line.right > gutter]
        for side in (left, right):
            if left and right:
                ordered += in_reading_order(Page(side, 0, scanned=True))
            else:
                ordered += map(_joined, rows(side))
        ordered += [_joined(row)] if row else []
        band = []
    return ordered
