"""PDFs: the text layer where there is a real one, and OCR for pages that are pictures."""

import re
from dataclasses import replace

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from documents import limits
from documents.errors import Unreadable, UnreadablePicture
from documents.formats.detect import LOCKED
from documents.formats.document import Document
from documents.formats.page_layout.letters import is_pictured
from documents.formats.page_layout.lines import Page
from documents.formats.page_layout.reflow import reflow
from documents.formats.page_layout.text_layer import read_layer
from documents.pictures import LONGEST_SIDE, Picture

_GARBLED = re.compile("[\x00-\x1f\ufffd\ue000-\uf8ff]")
_STRAY_CHARACTERS = 300
_RENDER_PIXELS = 3000


def read(data: bytes) -> Document:
    with _open(data) as pdf:
        if len(pdf) > limits.MAX_PAGES:
            raise Unreadable(
                f"The PDF has {len(pdf)} pages, past the limit of {limits.MAX_PAGES}. "
                "Save only the pages that are needed and upload those."
            )
        pages = [_without_garble(read_layer(page)) for page in pdf]
        doubtful = [place for place, page in enumerate(pages) if _may_be_scan(pdf[place], page)]
        if doubtful:
            _scan_pages(pdf, pages, doubtful)
        document = reflow(pages)
        if document.ocr or any(map(_was_scanned, pdf)):
            return replace(document, ocr=True, pictures=_pictures(pdf))
        return document


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable(LOCKED) from error
        raise
    pdf.init_forms()
    for page in pdf:
        _flatten_typed_answers(page)
    return pdf


def _flatten_typed_answers(page: pdfium.PdfPage) -> None:
    """Make what was typed into a worksheet's fields and text boxes part of the page."""
    typed = False
    for place in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, place)
        kind = raw.FPDFAnnot_GetSubtype(note)
        raw.FPDFPage_CloseAnnot(note)
        typed |= kind in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT)
    if typed:
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    page.close()


def _characters(page: Page) -> int:
    return sum(len(line.text) for line in page.lines)


def _without_garble(page: Page) -> Page:
    """Drop a text layer that is mostly unreadable.

    A font that does not say what its letters are leaves a text layer of nonsense.
    """
    garbled = sum(len(_GARBLED.findall(line.text)) for line in page.lines)
    return replace(page, lines=[], unseen=()) if garbled > 0.3 * _characters(page) else page


def _may_be_scan(page: pdfium.PdfPage, layer: Page) -> bool:
    """Whether a page shows more than the few words, if any, of its text layer."""
    if _characters(layer) > _STRAY_CHARACTERS:
        return False
    if layer.lines or layer.unseen:
        return is_pictured(page)
    return any(True for _ in page.get_objects()) or raw.FPDFPage_GetAnnotCount(page) > 0


def _scan_pages(pdf: pdfium.PdfDocument, pages: list[Page], places: list[int]) -> None:
    """Replace the pages that OCR finds more in. A poor page among good ones is kept, not lost."""
    from documents.formats.page_layout import ocr

    ocr.check_page_count(len(places))
    untyped = 0
    for place in places:
        page = pdf[place]
        scan = ocr.scan(page.render(scale=_RENDER_PIXELS / max(page.get_size())).to_pil())
        if scan.characters > 1.2 * _characters(pages[place]):
            pages[place] = scan.page
            untyped += 0 if scan.typed else scan.characters
    if untyped * 2 >= sum(map(_characters, pages)):
        raise UnreadablePicture(ocr.NOT_TYPED, _pictures(pdf))


def _pictures(pdf: pdfium.PdfDocument) -> tuple[Picture, ...]:
    drawn = (page.render(scale=LONGEST_SIDE / max(page.get_size())) for page in pdf)
    return tuple(Picture.of(bitmap.to_pil()) for bitmap in drawn)


def _was_scanned(page: pdfium.PdfPage) -> bool:
    """Whether a page has invisible text over a picture.

    A scanner lays its own OCR invisibly over the picture, and that needs checking too.
    """
    return is_pictured(page) and any(
        raw.FPDFTextObj_GetTextRenderMode(text) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        for text in page.get_objects(filter=[raw.FPDF_PAGEOBJ_TEXT])
    )
