"""The lines of text that a PDF page holds."""

import ctypes
import math
from collections import Counter
from dataclasses import replace

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from documents.formats.page_layout.lines import Line, Page

# PDFium reports a hyphen at the end of a line with one of these codes.
_HYPHENS = {0x2, 0xFFFE}
_WIDEST_SPACE = 1.2
_MOST_SLANT = 30


def read_layer(page: pdfium.PdfPage) -> Page:
    """Lines are rebuilt from where the letters are: some programs place each word by itself."""
    layer = page.get_textpage()
    angles = [
        math.degrees(raw.FPDFText_GetCharAngle(layer, index))
        for index in range(layer.count_chars())
    ]
    turns = Counter(round(angle / 90) % 4 for angle in angles).most_common(1)
    turn = turns[0][0] if turns else 0
    bounds = page.get_bbox()
    lines: list[Line] = []
    space = ""
    for index, angle in enumerate(angles):
        code = raw.FPDFText_GetUnicode(layer, index)
        letter = "-" if code in _HYPHENS else chr(code) if 0 < code <= 0x10FFFF else "\ufffd"
        if letter.isspace():
            space = " " if letter not in "\r\n" else space
            continue
        # Text that runs across the rest is a watermark or a stamp.
        if abs((angle - turn * 90 + 180) % 360 - 180) > _MOST_SLANT:
            continue
        box = _placed(letter, layer, index, bounds, turn)
        if lines and _continues(lines[-1], box):
            lines[-1] = _extended(lines[-1], box, space)
        else:
            lines.append(replace(box, furniture=_is_artifact(layer, index)))
        space = ""
    return Page(lines, _upright(bounds, bounds, turn)[3])


def _placed(
    letter: str, layer: pdfium.PdfTextPage, index: int, page: tuple[float, ...], turn: int
) -> Line:
    """A letter's box. Its height comes from the baseline and size, the same for "g" as for "T"."""
    left, top, right, bottom = _upright(layer.get_charbox(index, loose=True), page, turn)
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(layer, index, x, y)
    raw.FPDFText_GetMatrix(layer, index, matrix)
    size = raw.FPDFText_GetFontSize(layer, index) * math.hypot(matrix.c, matrix.d)
    # Bitmap fonts state sizes that mean nothing.
    if (bottom - top) / 3 < size < (bottom - top) * 3:
        baseline = _upright((x.value, y.value) * 2, page, turn)[1]
        top, bottom = baseline - 0.9 * size, baseline + 0.2 * size
    return Line(letter, left, top, right, bottom)


def _upright(
    box: tuple[float, ...], page: tuple[float, ...], turn: int
) -> tuple[float, float, float, float]:
    """Left, top, right and bottom from the top left of a page whose text is turned clockwise."""
    width, height = page[2] - page[0], page[3] - page[1]
    left, top, right, bottom = (
        box[0] - page[0],
        page[3] - box[3],
        box[2] - page[0],
        page[3] - box[1],
    )
    for _ in range(turn):
        left, top, right, bottom = top, width - right, bottom, width - left
        width, height = height, width
    return left, top, right, bottom


def _continues(line: Line, letter: Line) -> bool:
    reach = _WIDEST_SPACE * max(line.height, letter.height)
    return line.level_with(letter) and line.left - reach < letter.left < line.right + reach


def _extended(line: Line, letter: Line, space: str) -> Line:
    if letter.left - line.right > letter.height / 5:
        space = " "
    # The first few letters set the height, so that one emoji or large sign does not change it.
    sample = letter if len(line.text) < 4 and letter.text.isalpha() else line
    return Line(
        line.text + space + letter.text,
        min(line.left, letter.left),
        sample.top,
        max(line.right, letter.right),
        sample.bottom,
        line.furniture,
    )


def _is_artifact(layer: pdfium.PdfTextPage, index: int) -> bool:
    """A tagged PDF marks its headers and footers."""
    drawn = raw.FPDFText_GetTextObject(layer, index)
    for place in range(raw.FPDFPageObj_CountMarks(drawn) if drawn else 0):
        name, size = (ctypes.c_ushort * 32)(), ctypes.c_ulong()
        mark = raw.FPDFPageObj_GetMark(drawn, place)
        raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), size)
        if bytes(name).decode("utf-16-le", "ignore").rstrip("\0") == "Artifact":
            return True
    return False
