"""A Word document's tables and paragraphs."""

from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from documents import limits
from documents.formats.docx import open_body
from documents.tables.rubrics.parts import Contents, Grid, too_large

Text = Callable[[Element], str]


def read(data: bytes) -> Contents:
    body, text = open_body(data)
    contents = Contents([], [])
    _add_blocks(body, text, contents)
    return contents


def _add_blocks(parent: Element, text: Text, contents: Contents) -> None:
    for block in _nearest(parent, "p", "tbl"):
        if block.tag == "p" and block.find(".//tbl") is None:
            contents.lines.extend(line for line in text(block).splitlines() if line.strip())
        elif block.tag == "p" or block.find(".//tbl") is not None:
            # A text box, or a table that only lays the page out, holds the real one.
            _add_blocks(block, text, contents)
        else:
            heading = contents.lines[-1] if contents.lines else ""
            contents.grids.append(Grid(_rows(block, text), heading))


def _rows(table: Element, text: Text) -> list[list[str]]:
    rows: list[list[str]] = []
    for line in _nearest(table, "tr"):
        if line.find("trPr/del") is not None:
            continue
        row = [""] * _count(line, "trPr/gridBefore", 0)
        for cell in _nearest(line, "tc"):
            words = text(cell).strip()
            if not words and _continues(cell, "vMerge") and rows:
                words = "".join(rows[-1][len(row) : len(row) + 1])
            elif not words and _continues(cell, "hMerge") and row:
                words = row[-1]
            row += [words] * _count(cell, "tcPr/gridSpan", 1)
        rows.append(row)
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def _nearest(parent: Element, *tags: str) -> Iterator[Element]:
    """Looks through content controls and the like. A fallback repeats what comes before it."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag != "Fallback":
            yield from _nearest(child, *tags)


def _continues(cell: Element, merge: str) -> bool:
    found = cell.find(f"tcPr/{merge}")
    return found is not None and found.get("val") != "restart"


def _count(element: Element, path: str, otherwise: int) -> int:
    found = element.find(path)
    count = otherwise if found is None else int(found.get("val", otherwise))
    if count > limits.MAX_TABLE_COLUMNS:
        raise too_large()
    return count
