"""Excel workbooks."""

import io
import warnings
from collections.abc import Sequence
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from documents import limits
from documents.errors import damage_reported
from documents.formats.package import Package
from documents.tables.csv import Rows


def read_sheets(data: bytes) -> dict[str, Rows]:
    """The rows of each visible sheet, with the values that formulas last had."""
    with damage_reported("workbook"), warnings.catch_warnings():
        # openpyxl warns of styles and extensions, which have no bearing on the text.
        warnings.simplefilter("ignore")
        Package(data).check_markup_size()
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = {}
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                # Some programs record a wrong size, which would cut the sheet short.
                sheet.reset_dimensions()
                sheets[sheet.title] = [_cells(row) for row in sheet.iter_rows()]
        return sheets


def _cells(row: Sequence[Any]) -> list[str]:
    """A row without the empty cells that formatting leaves at its end."""
    width = max((place for place, cell in enumerate(row, 1) if cell.value is not None), default=0)
    if width > limits.MAX_TABLE_COLUMNS:
        raise limits.table_too_large()
    return [_text(cell.value, cell.number_format or "") for cell in row[:width]]


def _text(value: object, shown_as: str) -> str:
    """An id of 7 may be shown as 007, and 0.75 as 75%, which is how a CSV would hold them."""
    if isinstance(value, int | float) and shown_as.endswith("%"):
        return f"{value * 100:g}%"
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and set(shown_as) == {"0"}:
        return str(value).zfill(len(shown_as))
    return "" if value is None else str(unescape(str(value)))
