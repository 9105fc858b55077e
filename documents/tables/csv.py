"""Comma-, semicolon- and tab-separated text to rows of cells."""

import csv
import io
import re
from collections import Counter

from documents import limits
from documents.errors import Unreadable
from documents.tables.columns import meaning

Rows = list[list[str]]

_SEPARATORS = "\t,;|"
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_SAMPLE_CHARACTERS = 200_000
HEADER_SEARCH_ROWS = 20

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_FILE_BYTES))


class RunOn(str):
    """A cell that follows an unquoted, unfinished one after a space, as a clause would."""


def split_rows(text: str) -> Rows:
    text = text.replace("\0", "").rstrip("\x1a")
    if declared := _DECLARATION.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda each: _fit(text[:_SAMPLE_CHARACTERS], each))
    # The reader drops such a space, so a NUL stands in for it.
    marked = re.sub(r'(?<=[^\s".!?”’…][,;]) (?=[^\s"])', "\0", text)
    if f'"{separator} "' in text.partition("\n")[0]:  # the header is spaced, so the rows are too
        marked = text
    # People type a space after a comma, which would otherwise hide the quote that follows it.
    reader = csv.reader(
        io.StringIO(marked, newline=""), delimiter=separator, strict=True, skipinitialspace=True
    )
    rows: Rows = []
    try:
        rows.extend([_unmarked(cell) for cell in row] for row in reader)
    except csv.Error as error:
        return _with_stray_quotes(text, separator, len(rows) + 1, error)
    return rows


def _unmarked(cell: str) -> str:
    kind = RunOn if cell.startswith("\0") else str
    return kind(cell.removeprefix("\0").replace("\0", " "))


def _with_stray_quotes(text: str, separator: str, row_number: int, error: csv.Error) -> Rows:
    """Some programs write quotation marks as they are. That is safe only if every row fits."""
    for quoting in (csv.QUOTE_NONE, csv.QUOTE_MINIMAL):
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, quoting=quoting))
        widths = [len(row) for row in rows if any(row)]
        unclosed = quoting == csv.QUOTE_MINIMAL and "end of data" in str(error)
        if not unclosed and len(set(widths[widths.index(max(widths)) :])) == 1:
            return rows
    raise Unreadable(
        f"Row {row_number} has a quotation mark that is not closed, so the rows cannot be told "
        "apart. Open the table in a spreadsheet, check that row and save it as .xlsx."
    )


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
