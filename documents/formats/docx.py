"""Word documents, read from their XML: python-docx drops tracked insertions and text boxes."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from email import message_from_bytes
from typing import cast
from xml.etree.ElementTree import Element

from documents.formats.detect import identify
from documents.formats.document import Document
from documents.formats.docx_styles import Styles, is_on, shaded
from documents.formats.equations import on_one_line
from documents.formats.package import Package
from documents.formats.pasted import with_pasted_pages
from documents.formats.runs import PARAGRAPH_END, WHITE, Run, Style, as_seen, hex_colour
from documents.read import extract

_LEFT_OUT = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "rt"}
_RUNS_ON = (
    "pPr/rPr/del",
    "pPr/rPr/moveFrom",
    "pPr/framePr[@dropCap='drop']",
    "pPr/framePr[@dropCap='margin']",
)
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNKNOWN_BACKGROUND = Style(background=None)


def read(data: bytes) -> Document:
    package = Package(data)
    reader = _Reader(package)
    runs = reader.runs(reader.body)
    notes = [
        note
        for kind in ("footnote", "endnote")
        for note in package.xml(f"word/{kind}s.xml")
        if (f"{kind}Reference", note.get("id")) in reader.cited
    ]
    margins = [name for name in package.names if re.fullmatch(r"word/(head|foot)er\d*\.xml", name)]
    document = as_seen(runs + reader.runs(notes), reader.runs(map(package.xml, margins)))
    document = replace(document, warnings=(*document.warnings, *reader.warnings))
    pictures = [reader.targets.get(each.get("embed"), "") for each in reader.body.iter("blip")]
    return with_pasted_pages(document, package, pictures)


def open_body(data: bytes) -> tuple[Element, Callable[[Element], str]]:
    """The main part, and a function that gives the text of any of its elements."""
    reader = _Reader(Package(data))
    return reader.body, lambda element: as_seen(reader.runs([element], _UNKNOWN_BACKGROUND)).text


def _part_name(target: str) -> str:
    return posixpath.normpath(posixpath.join("/word", target)).lstrip("/")


class _Reader:
    def __init__(self, package: Package) -> None:
        package.check_markup_size()
        # Word for the web calls the main part document2.xml.
        mains = [name for name in package.names if re.fullmatch(r"word/document\d*\.xml", name)]
        links = package.xml(mains[0].replace("/", "/_rels/") + ".rels")
        self.body = package.xml(mains[0])
        self.targets = {link.get("Id"): _part_name(link.get("Target", "")) for link in links}
        # A note that was deleted or hidden with its sentence is never cited.
        self.cited: set[tuple[str, str | None]] = set()
        self.warnings: list[str] = []
        self._package, self._styles = package, Styles(package.xml("word/styles.xml"))
        paper = next((each.get("color") for each in self.body.findall("background")), None)
        self._page = Style(background=hex_colour(paper) or WHITE)

    def runs(self, elements: Iterable[Element], style: Style | None = None) -> list[Run]:
        return list(self._runs(elements, style or self._page, boxes=[]))

    def _runs(
        self, elements: Iterable[Element], style: Style, boxes: list[Element]
    ) -> Iterator[Run]:
        """The elements' runs. `boxes` gathers the text boxes of the paragraph being read."""
        for element in elements:
            match element.tag:
                case tag if tag in _LEFT_OUT or _is_absent(element):
                    pass
                case "p":
                    yield from self._paragraph(element, style)
                case "r":
                    yield from self._runs(element, self._styles.of_run(element, style), boxes)
                case "t" if not len(element):
                    yield Run((element.text or "").replace("\n", " "), style)
                case "tbl":
                    yield from self._runs(element, self._styles.of_table(element, style), boxes)
                case "tc":
                    yield from self._runs(element, shaded(style, element.find("tcPr/shd")), boxes)
                case "txbxContent":
                    boxes += [] if style.hidden else [element]
                case "AlternateContent":
                    yield from self._first_rendering(element, style, boxes)
                case "oMath":
                    looks = (self._styles.of_run(run, style) for run in element.iter("r"))
                    yield Run(on_one_line(element), next((s for s in looks if s.unseen), style))
                case "sym":
                    sign = chr(int(element.get("char", "20"), 16))
                    yield Run(sign, replace(style, font=element.get("font", "Wingdings")))
                case _:
                    yield Run(self._embedded(element, style, boxes), style)
                    yield from self._runs(element, style, boxes)

    def _embedded(self, element: Element, style: Style, boxes: list[Element]) -> str:
        """Text that an empty element stands for, or that is kept in another part of the file."""
        match element.tag:
            case "footnoteReference" | "endnoteReference" if not (style.hidden or style.struck):
                self.cited.add((element.tag, element.get("id")))
            case "relIds":  # SmartArt
                boxes.append(self._package.xml(self.targets.pop(element.get("dm"), "")))
            case "textpath":  # WordArt
                return f"{element.get('string', '')} "
            case "altChunk":
                page = _imported(self._package.read(self.targets[element.get("id")]))
                self.warnings += page.warnings
                return f"\n\n{page.text}\n\n"
        return _CHARACTERS.get(element.tag, "")

    def _paragraph(self, paragraph: Element, around: Style) -> Iterator[Run]:
        """A paragraph's runs.

        A text box follows the paragraph it is anchored in, so that it splits no sentence.
        """
        boxes: list[Element] = []
        yield from self._runs(paragraph, self._styles.of_paragraph(paragraph, around), boxes)
        joined_to_next = any(paragraph.find(path) is not None for path in _RUNS_ON)
        if boxes or not joined_to_next:
            yield PARAGRAPH_END
        for box in boxes:
            yield from self.runs(box, _UNKNOWN_BACKGROUND)

    def _first_rendering(self, choices: Element, style: Style, boxes: list[Element]) -> list[Run]:
        """Read the first alternative that has text.

        Word stores a text box or an emoji twice, for newer and for older readers.
        """
        for rendering in choices:
            before = len(boxes)
            runs = list(self._runs(rendering, style, boxes))
            if any(run.text for run in runs) or len(boxes) > before:
                return runs
        return []


def _imported(data: bytes) -> Document:
    """Read an embedded page.

    Web editors wrap a page in a .docx, and leave it to Word to convert.
    """
    if data.lstrip().startswith(b"MIME-Version"):
        parts = message_from_bytes(data).walk()
        page = next(part for part in parts if part.get_content_maintype() == "text")
        data = cast(bytes, page.get_payload(decode=True))
    return extract(data, identify("page.html", data))


def _is_absent(element: Element) -> bool:
    """Whether it is a deleted row, or a form field that still shows "Click here to enter text"."""
    if element.tag == "tr":
        return element.find("trPr/del") is not None
    return element.tag == "sdt" and is_on(element.find("sdtPr/showingPlcHdr"))
