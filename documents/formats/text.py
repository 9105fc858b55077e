"""Plain text files."""

from documents.decoding import decode
from documents.formats.document import Document
from documents.formats.plain import paragraphs


def read(data: bytes) -> Document:
    return Document(paragraphs(decode(data)))
