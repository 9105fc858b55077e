"""Rows to CSV or xlsx, in which text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

Cell = str | float | None

FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_HARMLESS = re.compile(r"-|[-+]?\d+(?:[.,]\d+)?")
_WIDEST = 60


def to_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    """The rows as CSV, with the byte-order mark without which Excel misreads accents."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_csv_cell(cell) for cell in row] for row in rows)
    return buffer.getvalue().encode("utf-8-sig")


def _csv_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return f"'{cell}" if FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell
    return "" if cell is None else f"{cell:.10g}"


def to_xlsx(rows: Sequence[Sequence[Cell]], title: str) -> bytes:
    """The rows as a workbook of one sheet. The first row is the header."""
    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = title, "B2"
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(bold=True)
    for column, values in enumerate(zip(*rows, strict=True), 1):
        for row, value in enumerate(values, 1):
            cell = sheet.cell(row, column)
            if value and isinstance(value, str):
                cell.value = ILLEGAL_CHARACTERS_RE.sub("", value)
                cell.data_type, cell.quotePrefix = "s", bool(FORMULA.match(value))
            elif value != "":
                cell.value = value
            cell.alignment = wrapped
        sheet.cell(1, column).font = bold
        longest = max(min(len(str(values[0])), 24), *(len(str(v or "")) for v in values[1:]), 0)
        sheet.column_dimensions[get_column_letter(column)].width = min(longest + 3, _WIDEST)
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()
