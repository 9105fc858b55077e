"""Excel workbooks."""

import io
import warnings

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from documents import limits
from documents.errors import damage_reported
from documents.formats.package import Package
from documents.separated import Rows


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
                sheets[sheet.title] = [_cells(row) for row in sheet.iter_rows(values_only=True)]
        return sheets


def _cells(values: tuple[object, ...]) -> list[str]:
    """A row without the empty cells that formatting leaves at its end."""
    width = max((place for place, value in enumerate(values, 1) if value is not None), default=0)
    if width > limits.MAX_TABLE_COLUMNS:
        raise limits.table_too_large()
    return [_text(value) for value in values[:width]]


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(unescape(str(value)))
