"""One document, of any format, to clean text."""

import re
from dataclasses import replace
from importlib import import_module

from documents import limits
from documents.cleaning import clean_text
from documents.errors import Unreadable, damage_reported
from documents.formats.detect import LINK, Kind, identify
from documents.formats.document import Document
from documents.formats.drop_capitals import with_capitals_rejoined

__all__ = ["Document", "extract", "finished", "read_document", "require_writing"]

_ONLY_LINKS = re.compile(r"(?:<?(?:https?://|www\.)\S++\s*+)+", re.IGNORECASE)
# "Here is my essay:" and a link to it.
_SHARED = re.compile(r"(?:(?:docs|drive)\.google|sharepoint|dropbox|icloud)\.com/|1drv\.ms/")
_NOTE_WORDS = 15
# What a quiz exports where nothing was written.
_NO_ANSWER = re.compile(r"[\W_]*+(?:(?:n/a|null|no (?:answer|response)(?: \w+)?)[\W_]*)?", re.I)
# Replacement and private-use characters, and text that was once saved in the wrong encoding.
_GARBLED = re.compile("[\ufffd\ue000-\uf8ff]|â€|Ã[\x80-¿]|[a-z][¡-¬¯±¶¸¼-¿\u2500-\u259f][a-z]")


def read_document(name: str, data: bytes) -> Document:
    """Read an article or a prompt, or raise `Unreadable`."""
    limits.check_file_size(len(data))
    document = extract(data, identify(name, data))
    require_writing(document.text, limits.MAX_ARTICLE_CHARACTERS)
    return document


def extract(data: bytes, kind: Kind) -> Document:
    if kind in (Kind.ZIP, Kind.XLSX):
        raise Unreadable(
            "This is a zip or a spreadsheet, not one document. "
            "Upload a Word, PDF or text file instead."
        )
    with damage_reported("file"):
        # Imported on demand, so that the web process never loads a parser.
        document = import_module(f"documents.formats.{kind.name.lower()}").read(data)
    return finished(document)


def finished(document: Document) -> Document:
    """Normalise a reader's text, and warn of characters that stand for lost letters."""
    text = with_capitals_rejoined(clean_text(document.text))
    warnings = document.warnings
    if garbled := _GARBLED.search(text):
        around = text[max(0, garbled.start() - 20) : garbled.end() + 20].split()
        warnings += (f"Some letters could not be read, as in “{' '.join(around)}”.",)
    margins, warnings = clean_text(document.margins), tuple(dict.fromkeys(warnings))
    return replace(document, text=text, margins=margins, warnings=warnings)


def require_writing(text: str, limit: int) -> None:
    """Raise `Unreadable` for text that is empty, only a link, or longer than `limit`."""
    if _NO_ANSWER.fullmatch(text):
        raise Unreadable("There is no text in it. Check that the right version was handed in.")
    if _ONLY_LINKS.fullmatch(text) or (len(text.split()) <= _NOTE_WORDS and _SHARED.search(text)):
        raise Unreadable(LINK)
    if len(text) > limit:
        raise Unreadable(
            f"The text has {len(text):,} characters, past the limit of {limit:,}. "
            "Check that it is one piece of writing, or shorten it."
        )
