"""A CSV, TSV or spreadsheet as a header and rows, however it was saved."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import zip_longest

from documents import limits
from documents.cleaning import clean_line, clean_text
from documents.decoding import decode
from documents.errors import Unreadable
from documents.formats.detect import Kind, identify
from documents.identity.names import EMAIL, looks_like_name
from documents.tables.columns import Column, meaning
from documents.tables.csv import HEADER_SEARCH_ROWS, Doubtful, Rows, known_headers, split_rows

_MOST_HEADER_WORDS = 7
_MAIN_COLUMNS = {Column.ESSAY, Column.NAME, Column.GIVEN_NAME, Column.EMAIL}


@dataclass(frozen=True)
class Table:
    """A header and its rows.

    Headers are distinct and never empty, and every row is as wide as the header.

    `numbers` are the rows' numbers in a spreadsheet. The last `overflow` columns ran past the
    end of a text file's header, as they do when a separator inside a cell was not quoted.
    `doubts` has the cells that may be wrong, by row number and place.
    """

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    numbers: tuple[int, ...] = ()
    sheet: str = ""
    overflow: int = 0
    doubts: Mapping[tuple[int, int], Doubtful] = field(default_factory=dict)


def read_tables(name: str, data: bytes) -> list[Table]:
    """A table for each sheet that is visible and not empty."""
    sheets = read_rows(name, data)
    tables = [table for sheet, rows in sheets.items() if (table := make_table(rows, sheet))]
    if not tables:
        raise Unreadable("The table is empty. Check that the right file was saved.")
    return tables


def read_rows(name: str, data: bytes) -> dict[str, Rows]:
    """Each sheet's rows as they were saved. A text file is one sheet, with no name."""
    limits.check_file_size(len(data))
    kind = identify(name, data)
    if kind is Kind.TEXT:
        return {"": split_rows(decode(data))}
    if kind is not Kind.XLSX:
        raise Unreadable("This file is not a table. Save it as .csv or .xlsx and upload that.")
    from documents.tables.xlsx import read_sheets

    return read_sheets(data)


def make_table(rows: Rows, sheet: str = "") -> Table | None:
    filled = {number: row for number, row in enumerate(rows, 1) if any(map(str.strip, row))}
    if len(filled) > limits.MAX_TABLE_ROWS + 1:
        raise limits.table_too_large()
    cells = {number: _trimmed(row) for number, row in filled.items()}
    cells = {number: row for number, row in cells.items() if row}
    if not cells:
        return None
    width = max(map(len, cells.values()))
    if width > limits.MAX_TABLE_COLUMNS:
        raise limits.table_too_large()
    start, header = _find_header(cells)
    body = {number: row for number, row in cells.items() if number > start and row != header}
    width = max(map(len, [header, *body.values()]))
    return Table(
        header=_distinct(header + [""] * (width - len(header))),
        rows=tuple(tuple(row + [""] * (width - len(row))) for row in body.values()),
        numbers=tuple(body),
        sheet=sheet,
        overflow=max(0, width - len(rows[start - 1])) if header and not sheet else 0,
        doubts={
            (number, place): cell
            for number in body
            for place, cell in enumerate(filled[number])
            if isinstance(cell, Doubtful)
        },
    )


def _trimmed(row: list[str]) -> list[str]:
    cells = [cell and clean_text(cell) for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _find_header(rows: dict[int, list[str]]) -> tuple[int, list[str]]:
    """The header's row number and cells, below any title rows. It has no cells if there is none."""
    top = list(rows)[:HEADER_SEARCH_ROWS]
    filled = {number: sum(map(bool, row)) for number, row in rows.items()}
    usual = Counter(filled.values()).most_common(1)[0][0]
    first_full = next((number for number in top if filled[number] >= usual), top[0])
    ranks = {}
    for number in top:
        main, known = _rank(rows[number])
        # A title may hold a familiar word too ("Class"), but it is narrower than the table.
        wide = filled[number] * 2 > usual or len(rows[number]) >= usual
        if known > 1 or (wide and (main or (known and number <= first_full))):
            ranks[number] = main, known
        if usual > 1 and filled[number] >= usual and any(map(_is_writing, rows[number])):
            break
    if ranks:
        best = max(ranks, key=lambda number: ranks[number])
        return best, rows[best]
    below = [rows[number] for number in top if number > first_full]
    return (first_full, rows[first_full]) if _heads(rows[first_full], below) else (0, [])


def _heads(first: list[str], below: list[list[str]]) -> bool:
    """Whether a row with no familiar header is one all the same, or the first student's."""
    if any(map(EMAIL.fullmatch, first)):
        return False
    for top, *cells in zip_longest(first, *below, fillvalue=""):
        if any(alike(top) and any(map(alike, cells)) for alike in (looks_like_name, str.isdigit)):
            return False
        if cells and top and not _is_datum(top) and all(map(_is_datum, cells)):
            return True
    return not any(_is_writing(cell) or re.search(r" \w+ \w+[.!]$", cell) for cell in first)


def _is_datum(cell: str) -> bool:
    return bool(EMAIL.fullmatch(cell) or re.match(r"\d+[/.-]\d+[/.-]\d", cell))


def _rank(row: list[str]) -> tuple[bool, int]:
    """Whether a row names a main column, and how many it names. "Date:" beside a date is none."""
    if any(map(_is_datum, row)) and any(cell.endswith(":") for cell in row):
        return False, 0
    return not _MAIN_COLUMNS.isdisjoint(map(meaning, row)), known_headers(row)


def _is_writing(cell: str) -> bool:
    """Whether a cell holds prose. A form's question may be long too, but it asks."""
    return len(cell.split()) > _MOST_HEADER_WORDS and not cell.endswith(("?", ":"))


def _distinct(header: list[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = clean_line(cell) or f"Column {number}"
        while name in names:
            name = f"{name} (column {number})"
        names[name] = None
    return tuple(names)
