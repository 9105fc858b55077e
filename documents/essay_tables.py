"""A table with an essay in each row."""

import re
from collections.abc import Iterator
from statistics import mean

from documents.archives import File
from documents.columns import Column, Layout
from documents.errors import Unreadable
from documents.essays import make_essay
from documents.formats.document import Document
from documents.formats.plain import paragraphs
from documents.hints import StudentHint
from documents.items import ColumnQuestion, Essay, Failure, Item, Skipped
from documents.names import looks_like_name
from documents.tables import Table

_PROSE_WORDS = 8
_PREVIEW_ROWS = 3
_PREVIEW_CHARACTERS = 120
_SCORE = re.compile(r"'?([-+]?\d*[.,]?\d+)(?: ?(?:/|out of) ?\d+(?:[.,]\d+)?| ?(?:pts?|points?))?")


def read_essay_tables(file: File, tables: list[Table], essay_column: str | None) -> Iterator[Item]:
    places = [_essay_place(table, essay_column) for table in tables]
    for table, place in zip(tables, places, strict=True):
        name = f"{file.name}, sheet {table.sheet}" if len(tables) > 1 else file.name
        if table.rows and place is not None:
            yield from _rows(file, name, table, place)
        elif len(tables) > 1 and not _prose_places(table) and any(map(_prose_places, tables)):
            yield Skipped(name, "This sheet has no essays in it.")
        elif not table.rows:
            yield file.failure(
                "The table has a header and no rows. Check that it is the right file."
            )
        else:
            preview = tuple(tuple(map(_shortened, row)) for row in table.rows[:_PREVIEW_ROWS])
            yield ColumnQuestion(name, table.header, preview, file.data, file.filename)


def _essay_place(table: Table, chosen: str | None) -> int | None:
    """The essay column: the one chosen, the one so named, or the only one that holds prose."""
    if chosen is not None:
        headers = [header.casefold() for header in table.header]
        if chosen in table.header:
            return table.header.index(chosen)
        return headers.index(chosen.casefold()) if chosen.casefold() in headers else None
    prose = _prose_places(table)
    named = Layout(table.header).places(Column.ESSAY)
    # "Essay" may head the titles, beside the real thing under another name.
    possible = [place for place in named if place in prose] or prose or named
    return possible[0] if len(possible) == 1 else None


def _prose_places(table: Table) -> list[int]:
    """Columns of writing. One that repeats itself down the table is the question, not answers."""
    places = []
    for place, column in enumerate(zip(*table.rows, strict=True)):
        cells = [cell for cell in column if cell]
        if cells and mean(cell.count(" ") + 1 for cell in cells) >= _PROSE_WORDS:
            places.append((place, len(cells) == 1 or len(set(cells)) > 1))
    return [place for place, varies in places if varies] or [place for place, _ in places]


def _rows(file: File, name: str, table: Table, place: int) -> Iterator[Essay | Failure]:
    layout = Layout(table.header)
    named_width = len(table.header) - table.unnamed
    for number, row in zip(table.numbers, table.rows, strict=True):
        label = f"{name}, row {number}"
        row_id = layout.cell(row, Column.ID) or f"{file.filename}{label.removeprefix(file.name)}"
        hint = _hint(layout, row, place)
        try:
            if place < named_width and any(row[named_width:]):
                raise Unreadable(
                    "The row has more cells than the header, so its essay may be cut up. "
                    "Put the essay in one cell, or give every column a header."
                )
            score = _score(layout.cell(row, Column.SCORE))
        except Unreadable as error:
            yield Failure(label, row_id, str(error), hint, filename=file.filename)
        else:
            blank = Essay(label, row_id, "", hint, score=score, filename=file.filename)
            yield make_essay(blank, Document(paragraphs(row[place])))


def _hint(layout: Layout, row: tuple[str, ...], essay_place: int) -> StudentHint:
    name, email = layout.name(row), layout.cell(row, Column.EMAIL)
    username = layout.cell(row, Column.USERNAME) or layout.cell(row, Column.SIS_ID)
    others = [c for at, c in enumerate(row) if at != essay_place and not layout.known(at)]
    # Forms puts the address under "Username", or under a header in the teacher's language.
    addresses = (cell for cell in [username, name, *others] if re.fullmatch(r"\S+@\S+\.\w+", cell))
    email = email or next(addresses, "")
    name = "" if name == email else name
    guesses = () if name else tuple(cell for cell in others if looks_like_name(cell))
    moodle = re.fullmatch(r"Participant (\d+)", layout.cell(row, Column.ID))
    lms, lms_id = ("moodle", moodle[1]) if moodle else ("", "")
    return StudentHint(name, email, username, lms, lms_id, guesses=guesses)


def _score(cell: str) -> float | None:
    """A letter grade or "absent" is no score, and no reason to refuse the essay."""
    found = _SCORE.fullmatch(cell.replace("−", "-"))
    return float(found[1].replace(",", ".")) if found else None


def _shortened(cell: str) -> str:
    return cell if len(cell) <= _PREVIEW_CHARACTERS else cell[: _PREVIEW_CHARACTERS - 1] + "…"
