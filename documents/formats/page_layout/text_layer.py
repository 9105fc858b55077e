"""The lines of text that a PDF page holds."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from statistics import median_low

import pypdfium2 as pdfium

from documents.formats.drop_capitals import rejoined
from documents.formats.page_layout.letters import Box, Letter, Sheet
from documents.formats.page_layout.lines import Line, Page
from documents.formats.runs import Run, as_seen

# Shares of a letter's height.
_WIDEST_SPACE = 1.2
_NARROWEST_SPACE = 0.2
_LEAST_TRACKING = 0.06
_MOST_TRACKING = 0.8
_DROP_CAPITAL = 1.7
_WHOLE_LINE = -1  # in place of a word or a piece
# In a string of each letter's direction: "r" for right to left, "l", "d" for a digit, or " ".
_RIGHT_TO_LEFT = re.compile(r"r(?:[^l]*r)?")
_LEFT_TO_RIGHT = re.compile(r"l(?:[^r]*[ld])?|d+")


def read_layer(page: pdfium.PdfPage) -> Page:
    """Read a page's lines.

    Lines are rebuilt from where the letters are: some programs place each word by itself.
    """
    sheet = Sheet(page)
    groups: list[list[Letter]] = []
    lines: list[Line] = []
    unseen: list[Run] = []
    for letter in _left_to_right(sheet.letters()):
        box = Line(letter.text, letter.left, letter.top, letter.right, letter.bottom)
        if letter.style.unseen:
            unseen.append(Run(" " * letter.apart + letter.text, letter.style))
        elif lines and _continues(lines[-1], box):
            groups[-1].append(letter)
            lines[-1] = _extended(lines[-1], box)
        else:
            groups.append([letter])
            lines.append(replace(box, furniture=letter.furniture))
    rules = sheet.rules() if lines else []
    texts = (_text(_with_struck(group, rules)) for group in groups)
    lines = [replace(line, text=text) for line, text in zip(lines, texts, strict=True) if text]
    return Page(_with_drop_capitals_joined(lines), sheet.height, unseen=tuple(unseen))


def _left_to_right(letters: Iterable[Letter]) -> Iterator[Letter]:
    """Order the letters of a row with Hebrew or Arabic by place.

    PDFium turns some Hebrew and Arabic round and some not, so only places can be trusted.
    """
    for _, level in groupby(letters, key=lambda letter: round(letter.baseline)):
        row = list(level)
        mixed = "r" in map(_direction, row)
        yield from sorted(row, key=lambda letter: round(letter.left, 1)) if mixed else row


def _continues(line: Line, letter: Line) -> bool:
    reach = _WIDEST_SPACE * max(line.height, letter.height)
    near = line.left - reach < letter.left < line.right + reach
    dropped = _is_drop_capital(line, letter) or (
        _is_drop_capital(letter, line) and letter.left < line.left
    )
    return near and line.level_with(letter) and not dropped


def _extended(line: Line, letter: Line) -> Line:
    # The first few letters set the height, so that one emoji or large sign does not change it.
    sample = letter if len(line.text) < 4 and letter.text.isalpha() else line
    left, right = min(line.left, letter.left), max(line.right, letter.right)
    return Line(line.text + letter.text, left, sample.top, right, sample.bottom, line.furniture)


def _with_struck(letters: list[Letter], rules: list[Box]) -> list[Letter]:
    """Mark what a rule crosses out. One that runs on past the text is a worksheet's own line."""
    start, end, size = letters[0].left, letters[-1].right, letters[0].height
    for left, top, right, bottom in rules:
        if start - size < left and right < end + size and abs(top - letters[0].baseline) < size:
            letters = [
                replace(letter, style=replace(letter.style, struck=True))
                if left < (letter.left + letter.right) / 2 < right
                and 0.15 < (letter.baseline - (top + bottom) / 2) / letter.height < 0.5
                else letter
                for letter in letters
            ]
    return letters


def _text(letters: list[Letter]) -> str:
    directions = "".join(map(_direction, letters))
    runs: list[Run] = []
    level = letters[0]
    for letter, spaced in zip(letters, _spaces(letters, "r" in directions), strict=True):
        rise = (level.baseline - letter.baseline) / level.height
        small = letter.height < 0.9 * level.height
        raised, lowered = rise > (0.12 if small else 0.25), small and rise < -0.08
        level = level if raised or lowered else letter
        style = replace(letter.style, raised=raised, lowered=lowered, colour=None)
        runs += [Run(" " * spaced), Run(letter.text, style)]
    return " ".join(as_seen(_in_spoken_order(runs) if "r" in directions else runs).text.split())


def _spaces(letters: list[Letter], by_place_only: bool) -> list[bool]:
    """Whether a space stands before each letter. Widely set letters need a wider gap for one."""
    gaps = [(other.left - one.right) / other.height for one, other in pairwise(letters)]
    # Spacing is measured for each word where the file has spaces, or else for each drawn piece.
    words = list(accumulate(letter.spaced for letter in letters))
    parts = words if words[-1] > words[0] else [letter.piece for letter in letters]
    within = defaultdict(list)
    for at, ((one, other), gap) in enumerate(zip(pairwise(letters), gaps, strict=True)):
        if (
            one.text.isalpha()
            and other.text.isalpha()
            and not other.spaced
            and gap < _MOST_TRACKING
        ):
            within[_WHOLE_LINE].append(gap)
            if parts[at] == parts[at + 1]:
                within[parts[at]].append(gap)
    usual = {part: median_low(own) for part, own in within.items() if own[2:] or parts is words}
    spaces = [False]
    for letter, part, gap in zip(letters[1:], parts[1:], gaps, strict=True):
        tracking = usual.get(part, usual.get(_WHOLE_LINE, 0.0))
        if tracking > _LEAST_TRACKING:
            spaced = letter.spaced and not by_place_only
            spaces.append(spaced or gap > tracking + _NARROWEST_SPACE * 0.75)
        elif by_place_only:
            spaces.append(gap > _NARROWEST_SPACE / 2)
        else:
            spaces.append(letter.apart or gap > _NARROWEST_SPACE)
    return spaces


def _direction(letter: Letter | Run) -> str:
    kinds = {"R": "r", "AL": "r", "L": "l", "EN": "d", "AN": "d"}
    return kinds.get(unicodedata.bidirectional(letter.text[:1] or " "), " ")


def _in_spoken_order(runs: list[Run]) -> list[Run]:
    """Turn round the Hebrew or Arabic in a line whose letters are ordered from left to right."""
    runs = [run for run in runs if run.text]
    directions = "".join(map(_direction, runs))
    whole = directions.count("r") > directions.count("l")
    found = _RIGHT_TO_LEFT.finditer(directions)
    for start, end in [(0, len(runs))] if whole else [each.span() for each in found]:
        for inner in _LEFT_TO_RIGHT.finditer(directions, start, end):
            runs[inner.start() : inner.end()] = runs[inner.start() : inner.end()][::-1]
        runs[start:end] = runs[start:end][::-1]
    return runs


def _is_drop_capital(line: Line, beside: Line) -> bool:
    capital = len(line.text.lstrip('“"‘')) == 1 and line.text.isupper()
    return capital and line.height > _DROP_CAPITAL * beside.height


def _with_drop_capitals_joined(lines: list[Line]) -> list[Line]:
    """Join each drop capital to the highest of the lines beside it."""
    for capital in [line for line in lines if len(line.text) <= 2 and line.text.isupper()]:
        beside = [
            line
            for line in lines
            if _is_drop_capital(capital, line)
            and capital.top < line.middle < capital.bottom
            and abs(line.left - capital.right) < 2 * line.height
        ]
        if first := min(beside, key=lambda line: line.top, default=None):
            whole = replace(first, text=rejoined(capital.text, first.text) or first.text)
            if whole != first:
                lines = [whole if line is first else line for line in lines if line is not capital]
    return lines
