"""A table with an essay in each row."""

import re
from collections.abc import Iterator
from dataclasses import replace
from statistics import mean

from documents.essays import make_essay
from documents.formats.archives import File
from documents.identity.hints import StudentHint
from documents.identity.names import EMAIL, looks_like_name
from documents.identity.typed_work import typed_document
from documents.items import ColumnQuestion, Essay, Failure, Item, Skipped
from documents.tables.attempts import oldest_first
from documents.tables.columns import Column, Layout, meaning
from documents.tables.csv import Doubtful
from documents.tables.scores import read_scores
from documents.tables.table import Table

_PROSE_WORDS = 8
_PREVIEW_ROWS = 3
_PREVIEW_CHARACTERS = 120
_MEND = "Put quotation marks around the essay, or paste it into one cell of a spreadsheet."
_CUT_UP = f"The row has more cells than the header, so its essay may be cut up. {_MEND}"
_RUNS_ON = f"The essay seems to run on into the next column, so it may be cut short. {_MEND}"
_FORMULA_ERROR = re.compile(r"#(?:NAME\?|VALUE!|REF!|ERROR!|N/A)")
_LOST_TO_FORMULA = (
    "The cell holds a spreadsheet's error, as happens when an essay starts with =, + or -. "
    "Paste the essay into it again, after an apostrophe."
)
_TOTAL = re.compile(r"(?:class |grand )?(?:totals?|average|mean|median):?", re.IGNORECASE)
_SEQUEL = re.compile(r"\W+(?:(?:column |part )?\d+|cont(?:inued)?)\W*$", re.IGNORECASE)


def read_essay_tables(file: File, tables: list[Table], essay_column: str | None) -> Iterator[Item]:
    chosen = [_chosen_place(table, essay_column) for table in tables]
    # Sheets without the chosen column find their own, unless no sheet has it.
    misspelt = essay_column is not None and set(chosen) == {None}
    places = [
        _essay_place(table) if place is None and not misspelt else place
        for table, place in zip(tables, chosen, strict=True)
    ]
    has_essays = [
        bool(table.rows) and (place is not None or bool(_prose_places(table)))
        for table, place in zip(tables, places, strict=True)
    ]
    for table, place, wanted in zip(tables, places, has_essays, strict=True):
        name = f"{file.name}, sheet {table.sheet}" if len(tables) > 1 else file.name
        if any(has_essays) and not wanted:
            yield Skipped(name, "This sheet has no essays in it.")
        elif not table.rows:
            yield file.failure("The table has only a header. Check that it is the right file.")
        elif place is None:
            preview = tuple(tuple(map(_shortened, row)) for row in table.rows[:_PREVIEW_ROWS])
            yield ColumnQuestion(name, table.header, preview, file.data, file.filename)
        else:
            yield from _rows(file, name, table, place)


def _chosen_place(table: Table, chosen: str | None) -> int | None:
    if chosen in table.header:
        return table.header.index(chosen)
    headers = [header.casefold() for header in table.header]
    return headers.index(chosen.casefold()) if chosen and chosen.casefold() in headers else None


def _essay_place(table: Table) -> int | None:
    """The column that is named as the essay, or else the only one that holds prose."""
    layout = Layout(table.header)
    named = [
        place
        for place, header in enumerate(table.header)
        if meaning(_SEQUEL.sub("", header[:100])) is Column.ESSAY
    ]
    prose = [place for place in _prose_places(table) if place not in layout.places(Column.NOTES)]
    # "Essay" may head the titles, beside the real thing under another name: then ask.
    possible = [place for place in named if place in prose] or named + prose
    return possible[0] if len(possible) == 1 else None


def _prose_places(table: Table) -> list[int]:
    """Columns of writing. One that repeats itself down the table is the question, not answers."""
    places = []
    for place, column in enumerate(zip(*table.rows, strict=True)):
        cells = [cell for cell in column if cell]
        if cells and mean(cell.count(" ") + 1 for cell in cells) >= _PROSE_WORDS:
            places.append((place, len(cells) == 1 or len(set(cells)) > 1))
    return [place for place, varies in places if varies] or [place for place, _ in places]


def _rows(file: File, name: str, table: Table, place: int) -> Iterator[Item]:
    layout = Layout(table.header)
    width = len(table.header) - table.overflow
    scores = read_scores(table)
    hints = [_hint(layout, row, place) for row in table.rows]
    writers = [
        hint.email or hint.username or hint.name or layout.cell(row, Column.ID) or at
        for at, (hint, row) in enumerate(zip(hints, table.rows, strict=True))
    ]
    for at in oldest_first(layout, table.rows, writers):
        number, row, hint = table.numbers[at], table.rows[at], hints[at]
        label, row_id = f"{name}, row {number}", layout.cell(row, Column.ID) or file.filename
        doubt = table.doubts.get((number, place), Doubtful())
        nobody = hint == StudentHint() and row_id == file.filename
        if any(row[width:]):
            yield Failure(label, row_id, _CUT_UP, hint, filename=file.filename)
        elif doubt.cut:
            yield Failure(label, row_id, _RUNS_ON, hint, filename=file.filename)
        elif _FORMULA_ERROR.fullmatch(row[place]):
            yield Failure(label, row_id, _LOST_TO_FORMULA, hint, filename=file.filename)
        elif not row[place] and (nobody or _TOTAL.fullmatch(next(filter(None, row)))):
            yield Skipped(label, "This row has neither a student nor an essay.")
        else:
            score, out_of = scores[at]
            blank = Essay(label, row_id, "", hint, score=score, filename=file.filename)
            blank = replace(blank, out_of=out_of, warnings=doubt.warnings)
            yield make_essay(blank, typed_document(row[place]))


def _hint(layout: Layout, row: tuple[str, ...], essay_place: int) -> StudentHint:
    name = layout.name(row)
    username = layout.cell(row, Column.USERNAME) or layout.cell(row, Column.SIS_ID)
    others = [c for at, c in enumerate(row) if at != essay_place and not layout.known(at)]
    # Forms puts the address under "Username", or under a header in the teacher's language.
    cells = [layout.cell(row, Column.EMAIL), username, name, *others]
    email = next(filter(EMAIL.fullmatch, cells), "")
    name = "" if name == email else name
    guesses = () if name else tuple(cell for cell in others if looks_like_name(cell))
    moodle = re.fullmatch(r"Participant (\d+)", layout.cell(row, Column.ID))
    lms, lms_id = ("moodle", moodle[1]) if moodle else ("", "")
    return StudentHint(name, email, username, lms, lms_id, guesses=guesses)


def _shortened(cell: str) -> str:
    return cell if len(cell) <= _PREVIEW_CHARACTERS else cell[: _PREVIEW_CHARACTERS - 1] + "…"
