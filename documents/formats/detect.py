"""What a file is, going by its content, and how to export the kinds that are not read."""

import re
from enum import Enum, auto
from typing import IO

from documents.decoding import NOT_TEXT, decode
from documents.errors import Unreadable, damage_reported
from documents.formats.package import Package


class Kind(Enum):
    """A kind of file. Each kind but ZIP has a reader of the same name in `documents.formats`."""

    DOCX = auto()
    ODT = auto()
    PDF = auto()
    RTF = auto()
    HTML = auto()
    MARKDOWN = auto()
    TEXT = auto()
    PICTURE = auto()
    XLSX = auto()
    ZIP = auto()


TABLE_ENDINGS = (".csv", ".tsv")

LOCKED = "The file is locked with a password. Open it, save a copy without one and upload that."
PAGES = (
    "Apple Pages, Numbers and Keynote files are not read. "
    "Choose File > Export To > Word (or Excel, or PDF) and upload that."
)
_OLD_WORD = (
    "Old Word files (.doc) are not read. "
    "Open it in Word, choose File > Save As > Word Document (.docx) and upload that."
)
_OTHER_SHEET = "This kind of spreadsheet is not read. Save it as .xlsx or .csv and upload that."
_SLIDES = "Slides are not read. Export them as a PDF, or copy the text into a document."
_SHORTCUT = (
    "This is a shortcut to a Google file and holds no text. Open it in Google Drive, "
    "choose File > Download > Microsoft Word (.docx), or Excel for a sheet, and upload that."
)
LINK = (
    "This is only a link, with no essay in it. Open the link, download the document as Word or PDF "
    "(in Google Docs, File > Download) and upload that."
)
_OTHER_ARCHIVE = "Only zip archives are opened. Unpack this one and upload the files, or a zip."

_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0"
    rb"|....ftyp(?:hei[cx]|hevc|mif1|msf1|avif)",
    re.DOTALL,
)
_HTML = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+"
    r"<(?:!doctype html|html|head|body|meta|title|style|div|p|h[1-6]|span|table|article)[\s>/]",
    re.IGNORECASE | re.DOTALL,
)
_ANY_TAG = re.compile(r"</[a-z]\w*>|<br ?/?>|&#?\w+;", re.IGNORECASE)


def identify(name: str, data: bytes) -> Kind:
    """The kind of a file. The name counts only where the content leaves it open."""
    if not data:
        raise Unreadable("The file is empty. Save it again, and upload the new copy.")
    if data.startswith(_ZIP_STARTS):
        with damage_reported("file"):
            return _zipped_kind(Package(data))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable(_old_office_advice(data))
    if re.search(rb"(?:\A|[\r\n\0\xbf])\s*%PDF-\d", data[:1024]):
        return Kind.PDF
    if re.match(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf", data):
        return Kind.RTF
    if _PICTURE.match(data):
        return Kind.PICTURE
    if data.startswith((b"Rar!\x1a", b"7z\xbc\xaf", b"\x1f\x8b")) or data[257:262] == b"ustar":
        raise Unreadable(_OTHER_ARCHIVE)
    return _text_kind(name, data)


def is_archive(stream: IO[bytes]) -> bool:
    """Whether a file is a zip of other files, unlike a Word file. It is not read whole."""
    if stream.read(4) not in _ZIP_STARTS:
        return False
    with damage_reported("file"):
        return _zipped_kind(Package(stream)) is Kind.ZIP


def _zipped_kind(package: Package) -> Kind:
    names = package.names
    if "[Content_Types].xml" in names or "word/document.xml" in names:
        folders = {name.partition("/")[0] for name in names}
        if "word" in folders:
            return Kind.DOCX
        if "xl/workbook.xml" in names:
            return Kind.XLSX
        raise Unreadable(_SLIDES if "ppt" in folders else NOT_TEXT)
    if "mimetype" in names:
        mimetype = package.read("mimetype")
        if b"opendocument.text" in mimetype:
            return Kind.ODT
        if b"spreadsheet" in mimetype:
            raise Unreadable(_OTHER_SHEET)
        raise Unreadable(_SLIDES if b"presentation" in mimetype else NOT_TEXT)
    if {"Index/Document.iwa", "Index.zip", "buildVersionHistory.plist"} & set(names):
        raise Unreadable(PAGES)
    return Kind.ZIP


def _old_office_advice(data: bytes) -> str:
    streams = {
        "EncryptedPackage": LOCKED,
        "WordDocument": _OLD_WORD,
        "Workbook": _OTHER_SHEET,
        "PowerPoint Document": _SLIDES,
    }
    found = (advice for stream, advice in streams.items() if stream.encode("utf-16-le") in data)
    return next(found, _OLD_WORD)


def _text_kind(name: str, data: bytes) -> Kind:
    name = name.lower()
    if name.endswith((".url", ".webloc", ".lnk")):
        raise Unreadable(LINK)
    if name.endswith(".pages"):
        raise Unreadable(PAGES)
    start = decode(data)[:8192]
    if name.endswith((".gdoc", ".gsheet", ".gslides")) and start.lstrip().startswith("{"):
        raise Unreadable(_SHORTCUT)
    if re.match(r'\s*\{.*("doc_id"|docs\.google\.com)', start, re.DOTALL):
        raise Unreadable(_SHORTCUT)
    if start.startswith("[InternetShortcut]"):
        raise Unreadable(LINK)
    if _HTML.match(start) or (name.endswith((".html", ".htm")) and _ANY_TAG.search(start)):
        return Kind.HTML
    if re.match(r"\s*<(?:\?xml|svg)|MIME-Version:", start):
        raise Unreadable(NOT_TEXT)
    return Kind.MARKDOWN if name.endswith((".md", ".markdown")) else Kind.TEXT
