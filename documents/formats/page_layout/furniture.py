"""What is on a page but not in its text: headers, footers and numbers in the margin."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median

from documents.formats.page_layout.lines import Line, Page, rows
from documents.formats.plain import ENDS_SENTENCE
from documents.lexicon import is_common

# Shares of a page's height: where running heads may be, and where nothing else usually is.
_EDGE = 0.13
_MARGIN = 0.075
_PAGE_NUMBER = re.compile(r"[-–\s]*(?:page |p\. ?)?\d{1,3}(?: ?(?:of|/) ?\d{1,3})?[-–\s]*", re.I)
_SECTION = re.compile(r"(?:question|answer|part|paragraph|reason|section|source|task) \d", re.I)
_LABEL_WORDS = 9


def strip_furniture(pages: list[Page]) -> tuple[list[Page], str]:
    """The pages without their furniture, and the text of their headers and footers."""
    edges = [_edge_lines(page) for page in pages]
    numbered = [_numbered_lines(page, number) for number, page in enumerate(pages, 1)]
    if sum(map(bool, numbered)) > 1:
        edges = [[*dict.fromkeys(edge + more)] for edge, more in zip(edges, numbered, strict=True)]
    repeats = Counter(
        key for page, lines in zip(pages, edges, strict=True) for key in _keys(page, lines)
    )
    stripped, margins = [], []
    for number, (page, lines) in enumerate(zip(pages, edges, strict=True), 1):
        running = [
            line
            for line in lines
            if line.furniture
            or _is_page_number(line, number)
            or repeats[_key(page, line)] >= max(2, len(pages) // 3)
            or _stands_in_margin(line, page, lines)
        ]
        text = [line for line in page.lines if line not in running]
        running = [line for line in running if not _opens_a_row(line, text)]
        margins += [line.text for line in running]
        kept = [line for line in page.lines if line not in running]
        stripped.append(replace(page, lines=kept))
    stripped = _without_margin_numbers(stripped)
    return [replace(p, lines=_without_footnote_marks(p.lines)) for p in stripped], "\n".join(
        margins
    )


def _opens_a_row(line: Line, text: list[Line]) -> bool:
    """Whether it is a number left of some text: a table's figure or a paragraph's number."""
    return line.text.isdecimal() and any(
        line.level_with(other) and line.left < other.left for other in text
    )


def _edge_lines(page: Page) -> list[Line]:
    """The outermost lines, where they are near the edge and not the end of a run of prose."""
    by_height = rows(page.lines)
    if len(by_height) < 2:
        outer = [line for line in page.lines if line.furniture or _PAGE_NUMBER.fullmatch(line.text)]
    else:
        outer = [line for line in page.lines if line.furniture]
        # OCR pads its boxes, so the same gap is fewer of their heights.
        least_gap = 1.0 if page.scanned else 1.5
        for inward in (by_height, by_height[::-1]):
            for depth in range(1, min(4, len(inward))):
                last, following = inward[depth - 1][0], inward[depth][0]
                if abs(last.middle - following.middle) > least_gap * following.height:
                    outer += [line for row in inward[:depth] for line in row]
                    break
    return [line for line in outer if not _EDGE < line.middle / page.height < 1 - _EDGE]


def _numbered_lines(page: Page, number: int) -> list[Line]:
    """The lines near an edge that end in the page's number.

    A running head such as "Rivera 2" may sit right on top of the text.
    """
    return [
        line
        for line in page.lines
        if line.text.endswith(f" {number}") and not _EDGE < line.middle / page.height < 1 - _EDGE
    ]


def _keys(page: Page, lines: list[Line]) -> set[tuple[str, bool]]:
    return {_key(page, line) for line in lines}


def _key(page: Page, line: Line) -> tuple[str, bool]:
    """A key for finding repeated lines.

    Equal for a running head on every page. Only a short one may differ in its numbers.
    """
    numbered = _is_label(line) and not _is_section(line, page)
    text = re.sub(r"\d+", "#", line.text) if numbered else line.text
    return text, line.middle < page.height / 2


def _is_section(line: Line, page: Page) -> bool:
    """Whether it is a heading such as "Argument 2". A running head is a name, or in the margin."""
    word = re.sub(r"^[\W\d]+", "", line.text).partition(" ")[0].lower()
    heading = word != "page" and not _in_margin(line, page) and is_common(word)
    return heading or bool(_SECTION.match(line.text))


def _is_page_number(line: Line, number: int) -> bool:
    """Whether a line is a number alone, ends in "Page 1", or is a right-hand "Rivera 1"."""
    return bool(
        _PAGE_NUMBER.fullmatch(line.text)
        or re.search(rf"\bPage {number}(?: of \d+)?$", line.text)
        or (re.fullmatch(rf"\S+(?: \S+)? {number}", line.text) and line.left > 25 * line.height)
    )


def _stands_in_margin(line: Line, page: Page, edge: list[Line]) -> bool:
    """Whether a line is a lone page's header: small, short, and apart from the text."""
    body = [other for other in page.lines if other not in edge]
    if page.scanned or not body or not _is_label(line):
        return False
    if line.height > 1.05 * median(other.height for other in body):
        return False
    gap = min(abs(other.middle - line.middle) for other in body)
    if line.middle > page.height / 2 and gap > 6 * line.height:
        return True
    steps = [other[0].middle - one[0].middle for one, other in pairwise(rows(body))]
    apart = gap > max(2 * line.height, 1.15 * min(steps, default=0))
    return apart and _in_margin(line, page) and not any(_in_margin(other, page) for other in body)


def _in_margin(line: Line, page: Page) -> bool:
    return not _MARGIN < line.middle / page.height < 1 - _MARGIN


def _is_label(line: Line) -> bool:
    return len(line.text.split()) <= _LABEL_WORDS and not ENDS_SENTENCE.search(line.text)


def _is_number(line: Line) -> bool:
    return line.text.isdecimal() and len(line.text) <= 3


def _without_footnote_marks(lines: list[Line]) -> list[Line]:
    """Drop raised numbers that were drawn apart from their words."""

    def is_mark(number: Line) -> bool:
        beside = [line for line in lines if line.level_with(number) and not _is_number(line)]
        return any(number.bottom < line.bottom - line.height / 5 for line in beside)

    return [line for line in lines if not (_is_number(line) and is_mark(line))]


def _without_margin_numbers(pages: list[Page]) -> list[Page]:
    """Move numbers that count paragraphs or lines onto the lines beside them. Figures stay."""
    found = [pair for page in pages for pair in _numbers_in_margin(page.lines)]
    values = [int(number.text) for number, _ in found]
    steps = [
        later - earlier == 1 or (later - earlier == 5 and later % 5 == 0)
        for earlier, later in pairwise(values)
    ]
    counting = [
        pair
        for pair, value, before, after in zip(found, values, [0, *steps], [*steps, 0], strict=False)
        if before or after or (value == 1 and sum(steps) * 2 >= len(steps))
    ]
    dropped = {id(number) for number, _ in counting}
    numbers = {id(line): int(number.text) for number, line in counting}
    return [
        replace(
            page,
            lines=[
                replace(line, number=numbers.get(id(line), 0))
                for line in page.lines
                if id(line) not in dropped
            ],
        )
        for page in pages
    ]


def _numbers_in_margin(lines: list[Line]) -> Iterator[tuple[Line, Line]]:
    """Each number left of the text, from the top down, with the line beside it."""
    words = [line for line in lines if not line.text.isdigit()]
    edge = min((line.left for line in words if len(line.text) > 20), default=0)
    for number in sorted(filter(_is_number, lines), key=lambda line: line.top):
        beside = [line for line in words if line.level_with(number)]
        if beside and (number.left + number.right) / 2 < edge:
            yield number, min(beside, key=lambda line: line.left)
