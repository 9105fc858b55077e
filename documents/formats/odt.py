"""OpenDocument text, as LibreOffice and Google Docs save it."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from documents.errors import Unreadable
from documents.formats.detect import LOCKED
from documents.formats.document import Document
from documents.formats.package import Package
from documents.formats.pasted import with_pasted_pages

_LEFT_OUT = {"tracked-changes", "annotation", "note-citation", "title", "desc", "binary-data"}
_HIDDEN_FIELDS = {"hidden-text", "placeholder"}
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}


def read(data: bytes) -> Document:
    package = Package(data)
    if package.xml("META-INF/manifest.xml").find(".//encryption-data") is not None:
        raise Unreadable(LOCKED)
    content, styles = package.xml("content.xml"), package.xml("styles.xml")
    body = content.findall("body")[0]
    # Each part has automatic styles of its own, under the same names.
    reader = _Reader([*styles.findall("styles/style"), *content.iter("style")])
    text = reader.text(body)
    notes = "".join(map(reader.text, reader.notes))
    margins = "".join(map(_Reader([]).text, styles.iter("master-page")))
    pictures = [image.get("href", "") for image in body.iter("image")]
    return with_pasted_pages(Document(text + notes, margins=margins), package, pictures)


class _Reader:
    def __init__(self, styles: list[Element]) -> None:
        self._styles = {style.get("name", ""): style for style in styles}
        self.notes: list[Element] = []

    def text(self, element: Element) -> str:
        return "".join(self._pieces(element, hidden=False, boxes=None))

    def _pieces(self, element: Element, hidden: bool, boxes: list[Element] | None) -> Iterator[str]:
        """`boxes` gathers the text boxes of the paragraph being read, and is None outside one."""
        shown = boxes is not None and not hidden
        if shown:
            yield re.sub(r"[\r\n]", " ", element.text or "")
        for child in element:
            if child.tag in _LEFT_OUT | _HIDDEN_FIELDS or child.get("display") == "none":
                pass
            elif child.tag in ("p", "h"):
                yield from self._paragraph(child)
            elif child.tag == "note":
                self.notes.append(child)
            elif child.tag in ("frame", "custom-shape", "rect", "g") and boxes is not None:
                boxes.append(child)
            elif child.tag in _CHARACTERS:
                yield _CHARACTERS[child.tag]
            else:
                yield from self._pieces(child, self._hides(child, hidden), boxes)
            if shown:
                yield re.sub(r"[\r\n]", " ", child.tail or "")

    def _paragraph(self, paragraph: Element) -> Iterator[str]:
        boxes: list[Element] = []
        yield from self._pieces(paragraph, self._hides(paragraph, False), boxes)
        yield "\n\n"
        yield from map(self.text, boxes)

    def _hides(self, element: Element, otherwise: bool) -> bool:
        name, seen = element.get("style-name", ""), set()
        while name in self._styles and name not in seen:
            seen.add(name)
            if (setting := self._styles[name].find("text-properties[@display]")) is not None:
                return setting.get("display") == "none"
            name = self._styles[name].get("parent-style-name", "")
        return otherwise
