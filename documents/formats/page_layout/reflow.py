"""Joining lines into paragraphs, and mending the words that line ends broke."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median_low

from documents.cleaning import clean_text
from documents.formats.document import Document
from documents.formats.page_layout.furniture import strip_furniture
from documents.formats.page_layout.ligatures import with_ligatures_mended
from documents.formats.page_layout.lines import Line, Page, in_reading_order
from documents.formats.plain import AFTER_SUSPENDED_HYPHEN, ENDS_SENTENCE, LIST_ITEM
from documents.formats.runs import as_seen
from documents.lexicon import is_word

_BULLET = re.compile(r"^[•●○▪◦‣\uf000-\uf0ff①-⑳] ?")
_BROKEN_WORD = re.compile(r"(?<![\w-])([\w-]*\w)[-‐]\n(\w+)")
_WORD = re.compile(r"\w+(?:-\w+)*")
_SHORTEST_FULL_LINE = 25


def reflow(pages: list[Page]) -> Document:
    warnings = as_seen(run for page in pages for run in page.unseen).warnings
    pages, margins = strip_furniture(pages)
    pages = _with_footnotes_last(pages)
    paragraphs = list(_paragraphs(pages, numbered=False))
    numbers = [line.number for page in pages for line in page.lines if line.number]
    # Numbers that mostly stand beside the middle of a paragraph count lines.
    numbered = sum(bool(lines[0].number) for lines in paragraphs) > 0.7 * len(numbers) > 0
    if numbered:
        paragraphs = list(_paragraphs(pages, numbered=True))
    texts = [_BULLET.sub("", "\n".join(line.text for line in lines)) for lines in paragraphs]
    marks = [f"[{lines[0].number}] " if lines[0].number else "" for lines in paragraphs]
    return Document(
        _unwrapped(texts),
        ocr=any(page.scanned for page in pages),
        margins=margins,
        warnings=warnings,
        numbered=_unwrapped(list(map(str.__add__, marks, texts))) if numbered else "",
    )


def _unwrapped(paragraphs: list[str]) -> str:
    text = with_ligatures_mended(clean_text("\n\n".join(paragraphs).replace("\xad\n", "")))
    words = set(_WORD.findall(_BROKEN_WORD.sub(" ", text).casefold()))
    text = _BROKEN_WORD.sub(lambda broken: _mended(broken, words), text)
    text = re.sub(r"(?<=\S[—–/])\n(?!\n)", "", text)
    return re.sub(r"(?<!\n)\n(?!\n)", " ", text)


def _with_footnotes_last(pages: list[Page]) -> list[Page]:
    """Move footnotes to the end.

    Numbered small print at the foot of a page would split the sentence that runs over it.
    """
    bodies, notes = [], []
    for page in pages:
        usual = median_low([line.height for line in page.lines] or [0])
        floor = max((line.middle for line in page.lines if line.height > 0.95 * usual), default=0)
        small = [line for line in page.lines if line.middle > max(floor, page.height / 2)]
        if small and not page.scanned and small[0].text[0].isdigit():
            notes.append(replace(page, lines=small))
            page = replace(page, lines=[line for line in page.lines if line not in small])
        bodies.append(page)
    return bodies + notes


def _paragraphs(pages: list[Page], *, numbered: bool) -> Iterator[list[Line]]:
    """Each paragraph's lines. If they are `numbered`, every number opens one."""
    paragraph: list[Line] = []
    edge = 0.0
    for page in pages:
        lines = in_reading_order(page)
        for block in _blocks(lines, page.scanned):
            for line in block:
                # Text may run on from the foot of one page or column to the top of the next.
                apart = line is block[0] and paragraph and line.middle > paragraph[-1].middle
                if paragraph and (
                    (numbered and line.number)
                    or (len(block) == 1 and _is_heading_after(paragraph[-1], line))
                    or _starts_paragraph(paragraph[-1], line, edge, bool(apart))
                ):
                    yield paragraph
                    paragraph = []
                paragraph.append(line)
                if line is block[0]:
                    edge = _right_edge(block, lines)
    if paragraph:
        yield paragraph


def _is_heading_after(previous: Line, line: Line) -> bool:
    short = len(line.text) < _SHORTEST_FULL_LINE and not ENDS_SENTENCE.search(line.text)
    return short and bool(ENDS_SENTENCE.search(previous.text))


def _blocks(lines: list[Line], scanned: bool) -> list[list[Line]]:
    """Runs of lines of one size, each just below the last."""
    pairs = [(one, other) for one, other in pairwise(lines) if other.middle > one.middle]
    # The usual spacing is measured where a sentence runs on, since that is within a paragraph.
    within = [(one, other) for one, other in pairs if _runs_on(one, other)] or pairs
    spacing = median_low([other.middle - one.middle for one, other in within] or [1])
    blocks = [lines[:1]] if lines else []
    for one, other in pairwise(lines):
        follows = 0 < other.middle - one.middle <= spacing * (1.3 if scanned else 1.15)
        if follows and (scanned or abs(other.height - one.height) <= 0.2 * one.height):
            blocks[-1].append(other)
        else:
            blocks.append([other])
    return blocks


def _right_edge(block: list[Line], lines: list[Line]) -> float:
    """Where lines wrap: a block that is seen to wrap shows it; others take their column's."""
    wraps = any(_runs_on(one, other) for one, other in pairwise(block))
    column = [line for line in lines if line.left <= block[0].right]
    return max(line.right for line in (block if wraps else column))


def _runs_on(one: Line, other: Line) -> bool:
    if len(one.text) < _SHORTEST_FULL_LINE and one.text.endswith((",", ";")):
        return False
    byline = len(one.text) < _SHORTEST_FULL_LINE and other.text.startswith("by ")
    return other.text[0].islower() and not ENDS_SENTENCE.search(one.text) and not byline


def _starts_paragraph(previous: Line, line: Line, edge: float, apart: bool) -> bool:
    """Whether a line opens a paragraph.

    `edge` is where `previous` would have wrapped. `apart` is set by a gap or a new size.
    """
    letter = (line.right - line.left) / len(line.text)
    had_room = edge - previous.right > letter * (len(line.text.split()[0]) + 5)
    short = had_room or len(previous.text) < _SHORTEST_FULL_LINE
    listed = bool(LIST_ITEM.match(line.text))
    if _BULLET.match(line.text) or (listed and short):
        return True
    if _runs_on(previous, line):
        return apart and short
    indented = previous.left + 1.5 * letter < line.left < previous.right
    return apart or short or (bool(ENDS_SENTENCE.search(previous.text)) and (indented or listed))


def _mended(broken: re.Match[str], words: set[str]) -> str:
    """Keep the hyphen of "well-known" and drop that of "transpor-tation".

    The document's own spelling elsewhere decides first, then the dictionary.
    """
    start, end = broken.groups()
    first, second = start.rpartition("-")[2].casefold(), end.casefold()
    if f"{first}-{second}" in words:
        compound = True
    elif first + second in words or is_word(first + second):
        compound = False
    elif AFTER_SUSPENDED_HYPHEN.match(broken.string, broken.start(2)):
        return f"{start}- {end}"
    else:
        compound = not (first + second).isalpha() or end.istitle() or is_word(second)
    return f"{start}-{end}" if compound else start + end
