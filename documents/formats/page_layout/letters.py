"""The letters on a PDF page: where each stands, and how it looks once the page is drawn."""

import ctypes
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from documents.formats.runs import Colour, Style

Box = tuple[float, float, float, float]

# PDFium reports a hyphen at the end of a line with one of these codes.
_HYPHENS = {0x2, 0xFFFE}
_MOST_SLANT = 30
_RENDER_PIXELS = 1600
_FLAT = 24  # of 255: less variation than this, and no letter shows
_PALE = 150
_THICKEST_RULE = 3
_LEAST_PICTURE_SHARE = 0.05


@dataclass(frozen=True)
class Letter:
    """A letter, measured from the top left of the upright page.

    `spaced` says that the file has a space before it, and `apart` that PDFium guessed at one.
    Letters that were drawn together have the same `piece`.
    """

    text: str
    left: float
    top: float
    right: float
    bottom: float
    baseline: float
    style: Style
    piece: int
    spaced: bool
    apart: bool
    furniture: bool

    @property
    def height(self) -> float:
        return self.bottom - self.top


class Sheet:
    """One page, turned so that most of its text runs from left to right."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page, self._layer, self._bounds = page, page.get_textpage(), page.get_bbox()
        self._angles = [
            math.degrees(raw.FPDFText_GetCharAngle(self._layer, index))
            for index in range(self._layer.count_chars())
        ]
        turns = Counter(round(angle / 90) % 4 for angle in self._angles).most_common(1)
        self._turn = turns[0][0] if turns else 0
        self.height = self._upright(self._bounds)[3]
        self._pictured = is_pictured(page)
        self._scale = _RENDER_PIXELS / max(page.get_size())
        if self._angles:
            # Letters are placed on the page as it was before any rotation.
            drawn = page.render(scale=self._scale, rotation=-page.get_rotation() % 360).to_pil()
            self._picture = drawn.convert("RGB").rotate(90 * self._turn, expand=True)

    def letters(self) -> Iterator[Letter]:
        spaced = apart = False
        pieces: dict[int, tuple[Style, bool]] = {}
        for index, angle in enumerate(self._angles):
            if (text := self._text(index)).isspace():
                guessed = raw.FPDFText_IsGenerated(self._layer, index) == 1
                spaced, apart = spaced or not guessed, apart or text not in "\r\n"
                continue
            # Text that runs across the rest is a watermark or a stamp.
            if abs((angle - self._turn * 90 + 180) % 360 - 180) > _MOST_SLANT:
                continue
            drawn = raw.FPDFText_GetTextObject(self._layer, index)
            piece = ctypes.cast(drawn, ctypes.c_void_p).value or 0
            if piece not in pieces:
                pieces[piece] = self._style(index, drawn), _is_artifact(drawn)
            style, furniture = pieces[piece]
            left, top, right, bottom = self._upright(self._layer.get_charbox(index, loose=True))
            x, y = ctypes.c_double(), ctypes.c_double()
            raw.FPDFText_GetCharOrigin(self._layer, index, x, y)
            baseline = self._upright((x.value, y.value) * 2)[1]
            # Height comes from the size, the same for "g" as for "T". Bitmap fonts state none.
            if (bottom - top) / 3 < style.size < (bottom - top) * 3:
                top, bottom = baseline - 0.9 * style.size, baseline + 0.2 * style.size
            else:
                style = replace(style, size=max(style.size, (bottom - top) * 2))
            box = left, top, right, bottom
            style = self._as_drawn(text, box, style)
            yield Letter(text, *box, baseline, style, piece, spaced, apart, furniture)
            spaced = apart = False

    def rules(self) -> list[Box]:
        """Thin level lines, and the middles of strike-out notes. Some may cross text out."""
        paths = self._page.get_objects(filter=[raw.FPDF_PAGEOBJ_PATH])
        boxes = [self._upright(_bounds_on_page(path)) for path in paths]
        for place in range(raw.FPDFPage_GetAnnotCount(self._page)):
            note, corners = raw.FPDFPage_GetAnnot(self._page, place), raw.FS_QUADPOINTSF()
            if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STRIKEOUT:
                for quad in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
                    raw.FPDFAnnot_GetAttachmentPoints(note, quad, corners)
                    middle = (corners.y1 + corners.y3) / 2
                    boxes.append(self._upright((corners.x1, middle, corners.x2, middle)))
            raw.FPDFPage_CloseAnnot(note)
        return [box for box in boxes if box[3] - box[1] < _THICKEST_RULE < box[2] - box[0]]

    def _text(self, index: int) -> str:
        code = raw.FPDFText_GetUnicode(self._layer, index)
        # A font that does not name a ligature leaves its place in the font: often a control code.
        unnamed = code < 0x20 and raw.FPDFText_HasUnicodeMapError(self._layer, index) == 1
        if unnamed or not 0 < code <= 0x10FFFF:
            return "\ufffd"
        return "-" if code in _HYPHENS else chr(code)

    def _style(self, index: int, drawn: object) -> Style:
        matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
        red, green, blue, opacity = (ctypes.c_uint(255) for _ in range(4))
        raw.FPDFText_GetMatrix(self._layer, index, matrix)
        raw.FPDFText_GetFontInfo(self._layer, index, name, len(name), None)
        known = raw.FPDFText_GetFillColor(self._layer, index, red, green, blue, opacity)
        mode = raw.FPDFTextObj_GetTextRenderMode(drawn)
        filled = known and mode == raw.FPDF_TEXTRENDERMODE_FILL
        # Over a picture, invisible text is a scanner's reading of it.
        invisible = mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE and not self._pictured
        return Style(
            hidden=bool(invisible or (filled and opacity.value < _FLAT)),
            font=name.value.decode("latin-1"),
            size=raw.FPDFText_GetFontSize(self._layer, index) * math.hypot(matrix.c, matrix.d),
            colour=(red.value, green.value, blue.value) if filled else None,
            background=None,
        )

    def _as_drawn(self, text: str, box: Box, style: Style) -> Style:
        """Look at the drawn page, where a letter may be covered, off the edge or white on white."""
        # PDFium has already spelt symbol fonts in Unicode, unless it left private codes.
        style = style if "\uf000" <= text <= "\uf0ff" else replace(style, font="")
        if style.colour is None:
            return style
        left, top, right, bottom = (round(side * self._scale) for side in box)
        if max(right - left, bottom - top) > _RENDER_PIXELS:
            return style
        patch = self._picture.crop((left, top, max(right, left + 1), max(bottom, top + 1)))
        # Other scripts are blank where this computer has no font for them.
        if text.isascii() and all(high - low < _FLAT for low, high in patch.getextrema()):
            return replace(style, hidden=True)
        if min(style.colour) < _PALE:
            return style
        behind: Colour = max(patch.getcolors(patch.width * patch.height))[1]
        return replace(style, background=behind)

    def _upright(self, box: tuple[float, ...]) -> Box:
        page = self._bounds
        width, height = page[2] - page[0], page[3] - page[1]
        left, right = box[0] - page[0], box[2] - page[0]
        top, bottom = page[3] - box[3], page[3] - box[1]
        for _ in range(self._turn):
            left, top, right, bottom = top, width - right, bottom, width - left
            width, height = height, width
        return left, top, right, bottom


def is_pictured(page: pdfium.PdfPage) -> bool:
    """Whether pictures cover enough of a page that they may hold its text."""
    boxes = map(_bounds_on_page, page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area > _LEAST_PICTURE_SHARE * page.get_width() * page.get_height())


def _bounds_on_page(drawn: pdfium.PdfObject) -> Box:
    """An object's box in the page's units.

    An object inside a form is measured in that form's units.
    """
    box: Box = drawn.get_bounds()
    while drawn := drawn.container:
        box = drawn.get_matrix().on_rect(*box)
    return box


def _is_artifact(drawn: object) -> bool:
    """Whether a tagged PDF marks the text as a header or a footer."""
    for place in range(raw.FPDFPageObj_CountMarks(drawn) if drawn else 0):
        name, size = (ctypes.c_ushort * 32)(), ctypes.c_ulong()
        mark = raw.FPDFPageObj_GetMark(drawn, place)
        raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), size)
        if bytes(name).startswith("Artifact\0".encode("utf-16-le")):
            return True
    return False
