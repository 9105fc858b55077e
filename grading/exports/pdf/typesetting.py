"""Makes PDFs with Typst, which shapes and breaks the lines of every script."""

import io
import threading
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import pypdfium2
import typst
from django.conf import settings

_FOLDER = Path(__file__).parent
_RUNS_CACHED = 10
_PDFIUM = threading.Lock()  # it may not be used from two threads at once


def typeset(job: object, pictures: Mapping[str, bytes], *, tagged: bool) -> bytes:
    """A job laid out by `feedback.typ`, with the files that it names. Tags serve screen readers."""
    template = (_FOLDER / "feedback.typ").read_bytes()
    files = {"main.typ": template, "job.json": msgspec.json.encode(job), **pictures}
    with TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        for name, data in files.items():
            Path(folder, name).write_bytes(data)
        return typst.compile(Path(folder, "main.typ"), font_paths=_fonts(), pdf_tags=tagged)


def empty_cache() -> None:
    """Makes Typst forget its last runs, which it keeps with every picture decoded."""
    for _ in range(_RUNS_CACHED + 1):
        typst.compile(b"", font_paths=_fonts())


def joined(pdfs: Iterable[bytes], *, two_sided: bool) -> bytes:
    """The PDFs as one. `two_sided` starts each on a fresh sheet."""
    buffer = io.BytesIO()
    with _PDFIUM, pypdfium2.PdfDocument.new() as whole:
        for data in pdfs:
            with pypdfium2.PdfDocument(data) as part:
                whole.import_pages(part)
                if two_sided and len(part) % 2:
                    whole.new_page(*part.get_page_size(0)).close()
        whole.save(buffer)
    return buffer.getvalue()


@lru_cache(maxsize=1000)
def has_font(letter: str) -> bool:
    """Whether a font has this letter. Typst refuses to write an archival PDF if none does."""
    source, inputs = b'#text(font: "DejaVu Sans", sys.inputs.letter)', {"letter": letter}
    try:
        typst.compile(source, font_paths=_fonts(), sys_inputs=inputs, pdf_standards="a-2b")
    except typst.TypstError:
        return False
    return True


def printable(text: str) -> bool:
    return all(letter.isascii() or has_font(letter) for letter in text)


@cache
def _fonts() -> typst.Fonts:
    """Our fonts, and the computer's own for the scripts whose fonts are too large to ship."""
    return typst.Fonts(include_embedded_fonts=False, font_paths=[_FOLDER / "typefaces"])
