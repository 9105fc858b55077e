"""OpenDocument text, as LibreOffice and Google Docs save it."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from documents.errors import Unreadable
from documents.formats.css import styled
from documents.formats.detect import LOCKED
from documents.formats.document import Document
from documents.formats.equations import on_one_line
from documents.formats.package import Package
from documents.formats.pasted import with_pasted_pages
from documents.formats.runs import PARAGRAPH_END, Run, Style, as_seen

_LEFT_OUT = {"tracked-changes", "annotation", "note-citation", "title", "desc", "binary-data"}
_HIDDEN_FIELDS = {"hidden-text", "placeholder"}
_BOXES = {"frame", "custom-shape", "rect", "g"}
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
_AS_IN_CSS = ("color", "background-color", "font-size", "font-family")


def read(data: bytes) -> Document:
    package = Package(data)
    if package.xml("META-INF/manifest.xml").find(".//encryption-data") is not None:
        raise Unreadable(LOCKED)
    content, styles = package.xml("content.xml"), package.xml("styles.xml")
    body = content.findall("body")[0]
    # Each part has automatic styles of its own, under the same names.
    reader = _Reader(package, [*styles.findall("styles/style"), *content.iter("style")])
    page = _formatted(Style(), styles.findall(".//page-layout-properties")[:1])
    runs = reader.runs([body], page)
    margins = _Reader(package, []).runs(styles.iter("master-page"), page)
    document = as_seen(runs + reader.runs(reader.notes, page), margins)
    pictures = [image.get("href", "") for image in body.iter("image")]
    return with_pasted_pages(document, package, pictures)


class _Reader:
    def __init__(self, package: Package, styles: list[Element]) -> None:
        self._package = package
        self._styles = {style.get("name", ""): style for style in styles}
        self.notes: list[Element] = []

    def runs(self, elements: Iterable[Element], style: Style) -> list[Run]:
        return [run for element in elements for run in self._inside(element, style, boxes=None)]

    def _inside(self, element: Element, style: Style, boxes: list[Element] | None) -> Iterator[Run]:
        """An element's runs.

        `boxes` gathers the text boxes of the paragraph being read, and is None outside one.
        """
        style = self._style(element, style)
        if boxes is not None:
            yield Run(re.sub(r"[\r\n]", " ", element.text or ""), style)
        for child in element:
            if child.tag in _LEFT_OUT | _HIDDEN_FIELDS:
                pass
            elif child.tag in ("p", "h"):
                yield from self._paragraph(child, style)
            elif child.tag == "note":
                self.notes += [] if style.hidden or style.struck else [child]
            elif child.tag == "frame" and (formula := self._formula(child)) is not None:
                yield Run(on_one_line(formula), style)
            elif child.tag in _BOXES and boxes is not None:
                boxes.append(child)
            elif child.tag in _CHARACTERS:
                yield Run(_CHARACTERS[child.tag], style)
            else:
                yield from self._inside(child, style, boxes)
            if boxes is not None:
                yield Run(re.sub(r"[\r\n]", " ", child.tail or ""), style)

    def _paragraph(self, paragraph: Element, style: Style) -> Iterator[Run]:
        boxes: list[Element] = []
        yield from self._inside(paragraph, style, boxes)
        yield PARAGRAPH_END
        yield from self.runs(boxes, Style(hidden=style.hidden, background=None))

    def _formula(self, frame: Element) -> Element | None:
        """A frame's MathML, which is inside it or in a part of its own."""
        for held in frame.findall("object"):
            part = self._package.xml(posixpath.normpath(f"{held.get('href')}/content.xml"))
            return part if part.tag == "math" else held.find("math")
        return None

    def _style(self, element: Element, around: Style) -> Style:
        name, lineage = element.get("style-name", ""), {}
        while name in self._styles and name not in lineage:
            lineage[name] = self._styles[name]
            name = lineage[name].get("parent-style-name", "")
        style = _formatted(around, (each for named in reversed(lineage.values()) for each in named))
        return replace(style, hidden=True) if element.get("display") == "none" else style


def _formatted(style: Style, properties: Iterable[Element]) -> Style:
    for each in properties:
        rules = {name: each.attrib[name].lower() for name in _AS_IN_CSS if name in each.attrib}
        if each.get("fill") == "solid":
            rules["background-color"] = each.get("fill-color", "").lower()
        style = styled(style, rules)
        for name, value in each.items():
            match name:
                case "display":
                    style = replace(style, hidden=value == "none")
                case "font-name":
                    style = replace(style, font=value)
                case "text-line-through-style":
                    style = replace(style, struck=value != "none")
                case "text-position":
                    up, down = re.match("super|[1-9]", value), re.match("sub|-", value)
                    style = replace(style, raised=bool(up), lowered=bool(down))
                case "use-window-font-color" if value == "true":
                    style = replace(style, colour=None)
    return style
