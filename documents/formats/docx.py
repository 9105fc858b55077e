"""Word documents, read from their XML: python-docx drops tracked insertions and text boxes."""

import posixpath
import re
from collections.abc import Callable, Iterator
from email import message_from_bytes
from typing import cast
from xml.etree.ElementTree import Element

from documents.formats.detect import identify
from documents.formats.document import Document
from documents.formats.package import Package
from documents.formats.pasted import with_pasted_pages
from documents.read import extract

_LEFT_OUT = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "rt"}
_RUNS_ON = ("pPr/rPr/del", "pPr/rPr/moveFrom", "pPr/framePr[@dropCap='drop']")
# What AutoCorrect makes of "-->" and ":)", in Wingdings.
_SYMBOLS = {"F0E0": "→", "F0E8": "→", "F0DF": "←", "F0E7": "←", "F04A": "☺", "F04C": "☹"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def open_body(data: bytes) -> tuple[Element, Callable[[Element], str]]:
    """The main part, and a function that gives the text of any of its elements."""
    body, reader, _ = _open(Package(data))
    return body, reader.text


def _open(package: Package) -> tuple[Element, "_Reader", dict[str | None, str]]:
    package.check_markup_size()
    # Word for the web calls the main part document2.xml.
    mains = [name for name in package.names if re.fullmatch(r"word/document\d*\.xml", name)]
    links = package.xml(mains[0].replace("/", "/_rels/") + ".rels")
    targets = {link.get("Id"): _part_name(link.get("Target", "")) for link in links}
    return package.xml(mains[0]), _Reader(package, targets), targets


def read(data: bytes) -> Document:
    package = Package(data)
    body, reader, targets = _open(package)
    margins = [name for name in package.names if re.fullmatch(r"word/(head|foot)er\d*\.xml", name)]
    text = reader.text(body)
    notes = [
        note
        for kind in ("footnote", "endnote")
        for note in package.xml(f"word/{kind}s.xml")
        if (f"{kind}Reference", note.get("id")) in reader.cited
    ]
    document = Document(
        "\n\n".join([text, *map(reader.text, notes)]),
        margins="\n".join(reader.text(package.xml(name)) for name in margins),
    )
    pictures = [targets.get(picture.get("embed"), "") for picture in body.iter("blip")]
    return with_pasted_pages(document, package, pictures)


def _part_name(target: str) -> str:
    return posixpath.normpath(posixpath.join("/word", target)).lstrip("/")


class _Reader:
    def __init__(self, package: Package, targets: dict[str | None, str]) -> None:
        styles = package.xml("word/styles.xml").iter("style")
        self._styles = {style.get("styleId", ""): style for style in styles}
        self._package, self._targets = package, targets
        # A note that was deleted or hidden with its sentence is never cited.
        self.cited: set[tuple[str, str | None]] = set()

    def text(self, element: Element) -> str:
        return "".join(self._pieces(element, hidden=False, boxes=[]))

    def _pieces(self, element: Element, hidden: bool, boxes: list[Element]) -> Iterator[str]:
        for child in element:
            if child.tag in _LEFT_OUT or _is_absent(child):
                continue
            if child.tag == "p":
                yield from self._paragraph(child)
            elif child.tag == "txbxContent":
                boxes.append(child)
            elif child.tag == "AlternateContent":
                yield from self._first_rendering(child, hidden, boxes)
            elif child.tag == "r":
                style = self._style_hides(_value(child, "rPr/rStyle"), hidden)
                if not _switch(child.find("rPr/vanish"), style):
                    yield from self._pieces(child, False, boxes)
            elif child.tag == "t" and not len(child):
                yield (child.text or "").replace("\n", " ")
            elif child.tag in _CHARACTERS:
                yield _CHARACTERS[child.tag]
            else:
                yield self._embedded(child, boxes)
                yield from self._pieces(child, hidden, boxes)

    def _embedded(self, element: Element, boxes: list[Element]) -> str:
        """Text that is kept in an attribute, or in another part of the file."""
        match element.tag:
            case "footnoteReference" | "endnoteReference":
                self.cited.add((element.tag, element.get("id")))
            case "relIds":  # SmartArt
                boxes.append(self._package.xml(self._targets.pop(element.get("dm"), "")))
            case "textpath":  # WordArt
                return f"{element.get('string', '')} "
            case "sym":
                return _SYMBOLS.get(element.get("char", "").upper(), "")
            case "den":  # a fraction's lower half
                return "/"
            case "altChunk":
                return _imported(self._package.read(self._targets[element.get("id")]))
        return ""

    def _paragraph(self, paragraph: Element) -> Iterator[str]:
        """A text box follows the paragraph it is anchored in, so that it splits no sentence."""
        boxes: list[Element] = []
        hidden = self._style_hides(_value(paragraph, "pPr/pStyle"), False)
        yield from self._pieces(paragraph, hidden, boxes)
        joined_to_next = any(paragraph.find(path) is not None for path in _RUNS_ON)
        if boxes or not joined_to_next:
            yield "\n\n"
        yield from map(self.text, boxes)

    def _first_rendering(
        self, alternatives: Element, hidden: bool, boxes: list[Element]
    ) -> Iterator[str]:
        """Word stores a text box or an emoji twice, for newer and for older readers."""
        for rendering in alternatives:
            before = len(boxes)
            text = "".join(self._pieces(rendering, hidden, boxes))
            if text or len(boxes) > before:
                yield text
                return

    def _style_hides(self, name: str, otherwise: bool) -> bool:
        seen = set()
        while name in self._styles and name not in seen:
            seen.add(name)
            if (vanish := self._styles[name].find("rPr/vanish")) is not None:
                return _switch(vanish, otherwise)
            name = _value(self._styles[name], "basedOn")
        return otherwise


def _imported(data: bytes) -> str:
    """Web editors wrap a page in a .docx, and leave it to Word to convert."""
    if data.lstrip().startswith(b"MIME-Version"):
        parts = message_from_bytes(data).walk()
        page = next(part for part in parts if part.get_content_maintype() == "text")
        data = cast(bytes, page.get_payload(decode=True))
    return f"\n\n{extract(data, identify('page.html', data)).text}\n\n"


def _is_absent(element: Element) -> bool:
    """A deleted table row, or a form field that still shows "Click here to enter text"."""
    if element.tag == "tr":
        return element.find("trPr/del") is not None
    return element.tag == "sdt" and _switch(element.find("sdtPr/showingPlcHdr"), False)


def _switch(element: Element | None, otherwise: bool) -> bool:
    return otherwise if element is None else element.get("val") not in ("0", "false", "off")


def _value(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get("val", "")
