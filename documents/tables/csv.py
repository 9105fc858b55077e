"""Comma-, semicolon- and tab-separated text to rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from documents import limits
from documents.errors import Unreadable
from documents.identity.names import looks_like_name
from documents.tables.columns import meaning

Rows = list[list[str]]

_SEPARATORS = "\t,;|"
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_SAMPLE_CHARACTERS = 200_000
HEADER_SEARCH_ROWS = 20
_FULL_STOP = re.compile(r"[.!?…][\"”’')]*\s*$")
_ABBREVIATION = re.compile(r"(?:\b(?:\w|[A-Z]\w{1,3}|etc|al|vs|approx)|\.)\.$")

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_FILE_BYTES))


class Doubtful(str):
    """A cell whose text may be wrong. `cut` says that it seems to run on into the next one."""

    cut: bool = False
    warnings: tuple[str, ...] = ()


def split_rows(text: str) -> Rows:
    text = text.replace("\0", "").rstrip("\x1a")
    if declared := _DECLARATION.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda each: _fit(text[:_SAMPLE_CHARACTERS], each))
    records: list[tuple[list[str], str]] = []
    try:
        # People type a space after a comma, which would otherwise hide the quote that follows it.
        records.extend(_records(text, separator, strict=True, skipinitialspace=True))
    except csv.Error as error:
        records = _with_stray_quotes(text, separator, len(records) + 1, error)
    headers = (typed for row, typed in records[:HEADER_SEARCH_ROWS] if known_headers(row) > 1)
    spaced = f"{separator} " in next(headers, "")
    return [_with_cuts_marked(row, typed, separator, spaced) for row, typed in records]


def _records(text: str, separator: str, **dialect: Any) -> Iterator[tuple[list[str], str]]:
    """Each row's cells, and the row as it was typed."""
    stream, start = io.StringIO(text, newline=""), 0
    for row in csv.reader(stream, delimiter=separator, **dialect):
        yield row, text[start : stream.tell()]
        start = stream.tell()


def _with_stray_quotes(
    text: str, separator: str, row_number: int, error: csv.Error
) -> list[tuple[list[str], str]]:
    """Read quotation marks as ordinary characters, which is safe only if every row then fits."""
    for quoting in (csv.QUOTE_NONE, csv.QUOTE_MINIMAL):
        records = list(_records(text, separator, quoting=quoting, skipinitialspace=True))
        widths = [len(row) for row, _ in records if any(row)]
        unclosed = quoting == csv.QUOTE_MINIMAL and "end of data" in str(error)
        if not unclosed and len(set(widths[widths.index(max(widths)) :])) == 1:
            return records
    raise Unreadable(
        f"Row {row_number} has a quotation mark that is not closed, so the rows cannot be told "
        "apart. Open the table in a spreadsheet, check that row and save it as .xlsx."
    )


def _with_cuts_marked(row: list[str], typed: str, separator: str, spaced: bool) -> list[str]:
    if separator in ",;" and len(row) <= limits.MAX_TABLE_COLUMNS:
        for place in range(len(row) - 1):
            if _runs_on(row[place], row[place + 1], typed, separator, spaced):
                row[place] = cell = Doubtful(row[place])
                cell.cut = True
    return row


def _runs_on(cell: str, following: str, typed: str, separator: str, spaced: bool) -> bool:
    """Whether the separator between two cells looks like a sentence's own punctuation.

    `spaced` says that the header has a space after each separator, so a space proves nothing.
    """
    if not cell or not _is_prose(following):
        return False
    ends_a_sentence = following[0].islower() and bool(_FULL_STOP.search(following[-9:]))
    if f"{cell}{separator} " in typed:
        finished = cell.endswith(tuple(".!?")) and not _ABBREVIATION.search(cell[-9:])
        return ends_a_sentence or not (spaced or finished)
    if f'"{cell}"{separator} ' in typed:  # "Keep it", she said.
        return ends_a_sentence and separator not in cell
    # “Keep it,” she said, or 40,000 people.
    joint = re.match(r"[^\d][”’\"'] |\d\d{3}[ .]", cell[-1] + following)
    return bool(joint) and f"{cell}{separator}{following[0]}" in typed


def _is_prose(cell: str) -> bool:
    """Whether a cell holds words, unlike a score, a date, an address or a name."""
    stops = bool(_FULL_STOP.search(cell[-9:]))
    if not stops and len(cell.split()) <= 4 and any(map(str.isdigit, cell)):
        return False
    wordy = " " in cell.strip() or stops
    return wordy and any(map(str.islower, cell)) and not looks_like_name(cell[:200])


def _fit(sample: str, separator: str) -> tuple[int, float]:
    """How many headers a separator reveals, then how evenly it splits the rows."""
    rows = [row for row in csv.reader(io.StringIO(sample, newline=""), delimiter=separator) if row]
    # ",essay" is a header beside an empty one, not a header with a comma in it.
    top = [
        [cell for cell in row if cell == cell.strip(_SEPARATORS)]
        for row in rows[:HEADER_SEARCH_ROWS]
    ]
    known = max(map(known_headers, top), default=0)
    widths = Counter(len(row) for row in rows)
    even = max((count for width, count in widths.items() if width > 1), default=0)
    if known == 1 and any(len(row) == 1 and known_headers(row) for row in rows[:1]):
        # One named column: whatever splits its rows is punctuation.
        return known, widths[1] / len(rows)
    return known, even / max(len(rows), 1)


def known_headers(row: list[str]) -> int:
    """How many different things a row names, were it the header."""
    return len({meaning(cell) for cell in row[: limits.MAX_TABLE_COLUMNS] if cell} - {None})
