"""A PDF's tables, whether their cells are ruled or only lined up."""

import io
from itertools import pairwise
from typing import Any

import pdfplumber
from pdfplumber.utils.clustering import cluster_objects

from documents.errors import Unreadable
from documents.tables.rubrics.parts import Contents, Grid

MAX_PAGES = 20
_GUTTER = 7  # points; wider than any space between words
_LEAST_COLUMNS = 3

Word = dict[str, Any]


def read(data: bytes) -> Contents:
    grids: list[Grid] = []
    lines: list[str] = []
    with pdfplumber.open(io.BytesIO(data)) as pdf:
        if len(pdf.pages) > MAX_PAGES:
            raise Unreadable(f"A rubric can have {MAX_PAGES} pages. Save its own pages as a PDF.")
        for page in pdf.pages:
            for place, rows in enumerate(_tables(page, lines)):
                if grids and not place and len(rows[0]) == len(grids[-1].rows[0]):
                    grids[-1].rows.extend(rows)  # it runs on from the page before
                else:
                    grids.append(Grid(rows))
    if not grids and not lines:
        raise Unreadable(
            "This PDF is a picture, and a rubric is not read from one. "
            "Use the file that it was printed from, or type the rubric in."
        )
    return Contents(grids, lines)


def _tables(page: Any, lines: list[str]) -> list[list[list[str]]]:
    """Adds the page's other lines to `lines`."""
    ruled = [table for table in page.find_tables() if len(table.columns) > 1]
    for table in ruled:
        page = page.outside_bbox(table.bbox, strict=False)
    words = page.extract_words(x_tolerance=2)
    typed = cluster_objects(words, "top", 3)
    start, end, edges = (0, 0, []) if ruled else _lined_up(typed)
    lines += (" ".join(word["text"] for word in line) for line in typed[:start] + typed[end:])
    return [_rows(typed[start:end], edges)] if edges else [_ruled(table) for table in ruled]


def _ruled(table: Any) -> list[list[str]]:
    """Each place takes the text of the cell that covers it, which may be a merged one."""
    boxes = [box for row in table.rows for box in row.cells]
    texts = [text for row in table.extract(x_tolerance=2) for text in row]
    cells = [(box, text or "") for box, text in zip(boxes, texts, strict=True) if box]
    lefts, tops = (sorted({box[side] for box, _ in cells}) for side in (0, 1))
    return [
        [
            next((text for b, text in cells if b[0] <= x < b[2] and b[1] <= y < b[3]), "")
            for x in lefts
        ]
        for y in tops
    ]


def _lined_up(lines: list[list[Word]]) -> tuple[int, int, list[float]]:
    """The first run of lines with the same gutters, and where its columns start."""
    for start, line in enumerate(lines):
        edges, end = _edges(line), start + 1
        if len(edges) < _LEAST_COLUMNS:
            continue
        words = list(line)
        while end < len(lines) and len(wider := _edges(words + lines[end])) >= len(edges):
            words, edges, end = words + lines[end], wider, end + 1
        if end - start > 1:
            return start, end, edges
    return 0, 0, []


def _edges(words: list[Word]) -> list[float]:
    edges: list[float] = []
    reached = -float(_GUTTER)
    for word in sorted(words, key=lambda word: word["x0"]):
        if word["x0"] - reached >= _GUTTER:
            edges.append(word["x0"])
        reached = max(reached, word["x1"])
    return edges


def _rows(lines: list[list[Word]], edges: list[float]) -> list[list[str]]:
    """Lines are closer within a row than between rows, unless no cell wraps."""
    gaps = [below[0]["top"] - above[0]["top"] for above, below in pairwise(lines)]
    spaced = max(gaps) > min(gaps) + 2
    rows: list[list[str]] = []
    for line, gap in zip(lines, [0, *gaps], strict=True):
        if not rows or not spaced or gap > min(gaps) + 2:
            rows.append([""] * len(edges))
        for word in line:
            place = sum(edge <= word["x0"] for edge in edges) - 1
            rows[-1][place] = f"{rows[-1][place]} {word['text']}".lstrip()
    return rows
