"""Excel workbooks."""

import io
import re
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText
from openpyxl.cell.text import InlineFont
from openpyxl.utils.escape import unescape

from documents import limits
from documents.errors import damage_reported
from documents.formats.package import Package
from documents.formats.runs import BLACK, WHITE, Colour, Run, Style, as_seen, hex_colour
from documents.tables.csv import Doubtful, Rows

_THEME = {0: WHITE, 1: BLACK}
_MOST_HEADER_WORDS = 7
_INLINE_RUNS = re.compile(rb"<is>\s*<r>")


def read_sheets(data: bytes) -> dict[str, Rows]:
    """The rows of each visible sheet, with the values that formulas last had."""
    with damage_reported("workbook"), warnings.catch_warnings():
        # openpyxl warns of styles and extensions, which have no bearing on the text.
        warnings.simplefilter("ignore")
        package = Package(data)
        package.check_markup_size()
        # The leaner, read-only mode loses the looks of text that is stored in the cell itself.
        parts = (package.read(name) for name in package.names if name.endswith(".xml"))
        lean = not any(map(_INLINE_RUNS.search, parts))
        book = load_workbook(io.BytesIO(data), read_only=lean, data_only=True, rich_text=True)
        sheets = {}
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                if lean:
                    # Some programs record a wrong size, which would cut the sheet short.
                    sheet.reset_dimensions()
                elif sheet.max_row * sheet.max_column > limits.MAX_TABLE_ROWS * 100:
                    raise limits.table_too_large()
                sheets[sheet.title] = [_cells(row) for row in sheet.iter_rows()]
        return sheets


def _cells(row: Sequence[Any]) -> list[str]:
    """A row without the empty cells that formatting leaves at its end."""
    width = max((place for place, cell in enumerate(row, 1) if cell.value is not None), default=0)
    if width > limits.MAX_TABLE_COLUMNS:
        raise limits.table_too_large()
    return [_as_seen(cell) if cell.value is not None else "" for cell in row[:width]]


def _as_seen(cell: Any) -> str:
    pattern = getattr(cell.fill, "patternType", "gradient")
    fill = _colour(cell.fill.fgColor) if pattern == "solid" else None if pattern else WHITE
    if isinstance(cell.value, CellRichText):
        runs = [
            Run(unescape(str(part)), _style(getattr(part, "font", cell.font), fill))
            for part in cell.value
        ]
    else:
        text, style = _text(cell.value, cell.number_format or ""), _style(cell.font, fill)
        # A table's style may give a white header its dark fill.
        short = len(text.split()) <= _MOST_HEADER_WORDS
        runs = [Run(text, replace(style, colour=None) if short else style)]
    seen = as_seen(runs)
    if not seen.warnings:
        return seen.text
    doubtful = Doubtful(seen.text)
    doubtful.warnings = seen.warnings
    return doubtful


def _style(font: Any, background: Colour | None) -> Style:
    return Style(
        struck=bool(font.strike),
        raised=font.vertAlign == "superscript",
        lowered=font.vertAlign == "subscript",
        font=(font.rFont if isinstance(font, InlineFont) else font.name) or "",
        size=font.sz or 11,
        colour=_colour(font.color),
        background=background,
    )


def _colour(colour: Any) -> Colour | None:
    """A plain colour, or the theme's white or black. Any other is not worked out."""
    if colour is None or colour.tint:
        return None
    if colour.type == "theme":
        return _THEME.get(colour.theme)
    return hex_colour(colour.rgb) if colour.type == "rgb" else None


def _text(value: object, shown_as: str) -> str:
    """A value as the sheet shows it.

    An id of 7 may be shown as 007, and 0.75 as 75%, which is how a CSV would hold them.
    """
    if isinstance(value, int | float) and shown_as.endswith("%"):
        return f"{value * 100:g}%"
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and set(shown_as) == {"0"}:
        return str(value).zfill(len(shown_as))
    return "" if value is None else str(unescape(str(value)))
