"""Word documents, read from their XML: python-docx drops tracked insertions and text boxes."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from documents.formats.document import Document
from documents.formats.package import Package
from documents.formats.pasted import with_pasted_pages

_LEFT_OUT = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "rt"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read(data: bytes) -> Document:
    package = Package(data)
    package.check_markup_size()
    # Word for the web calls the main part document2.xml.
    mains = [name for name in package.names if re.fullmatch(r"word/document\d*\.xml", name)]
    reader = _Reader(package.xml("word/styles.xml"))
    notes = ["word/footnotes.xml", "word/endnotes.xml"]
    margins = [name for name in package.names if re.fullmatch(r"word/(head|foot)er\d*\.xml", name)]
    body = package.xml(mains[0])
    document = Document(
        "\n\n".join(map(reader.text, [body, *map(package.xml, notes)])),
        margins="\n".join(reader.text(package.xml(name)) for name in margins),
    )
    links = package.xml(mains[0].replace("/", "/_rels/") + ".rels")
    targets = {link.get("Id"): link.get("Target", "").removeprefix("/word/") for link in links}
    pictures = [f"word/{targets.get(picture.get('embed'))}" for picture in body.iter("blip")]
    return with_pasted_pages(document, package, pictures)


class _Reader:
    def __init__(self, styles: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in styles.iter("style")}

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
            elif child.tag == "t":
                yield (child.text or "").replace("\n", " ")
            elif child.tag in _CHARACTERS:
                yield _CHARACTERS[child.tag]
            else:
                yield from self._pieces(child, hidden, boxes)

    def _paragraph(self, paragraph: Element) -> Iterator[str]:
        """A text box follows the paragraph it is anchored in, so that it splits no sentence."""
        boxes: list[Element] = []
        hidden = self._style_hides(_value(paragraph, "pPr/pStyle"), False)
        yield from self._pieces(paragraph, hidden, boxes)
        joined_to_next = any(
            paragraph.find(f"pPr/rPr/{change}") is not None for change in ("del", "moveFrom")
        )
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
