"""Documents that are only a wrapper for photos or screenshots of the work."""

from dataclasses import replace

from documents.errors import UnreadablePicture
from documents.formats.document import Document
from documents.formats.package import Package

# Enough for a heading, too few for an answer.
_WRAPPER_WORDS = 15


def with_pasted_pages(document: Document, package: Package, pictures: list[str]) -> Document:
    """Add the text of `pictures`, which are parts of `package`, if there is next to no other."""
    pictures = [name for name in pictures if name in package.names]
    if not pictures or len(document.text.split()) > _WRAPPER_WORDS:
        return document
    from documents.formats import picture

    pages = [data for data in map(package.read, pictures) if picture.could_be_page(data)]
    if not pages:
        return document
    try:
        scanned = picture.read(*pages)
    except UnreadablePicture:
        # A sentence beside a photo is a short answer with an illustration.
        if document.text.rstrip().endswith((".", "!", "?")):
            return document
        raise
    return replace(
        document, text=f"{document.text}\n\n{scanned.text}", ocr=True, pictures=scanned.pictures
    )
