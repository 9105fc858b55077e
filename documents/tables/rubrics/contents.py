"""Takes the tables and lines out of a rubric's file."""

import re
from importlib import import_module

from documents import limits
from documents.cleaning import clean_text
from documents.decoding import decode
from documents.errors import Unreadable, damage_reported
from documents.formats.detect import TABLE_ENDINGS, Kind, identify
from documents.tables.csv import split_rows
from documents.tables.rubrics.parts import MAX_CELLS, MAX_CHARACTERS, Contents, Grid, too_large

_READERS = {Kind.DOCX: "word", Kind.XLSX: "workbook", Kind.PDF: "pdf"}
_MARKDOWN_RULE = re.compile(r"^ *\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)?$", re.MULTILINE)


def read_contents(name: str, data: bytes) -> Contents:
    """Raises `Unreadable`."""
    limits.check_file_size(len(data))
    kind = identify(name, data)
    if kind in (Kind.TEXT, Kind.MARKDOWN):
        return typed_contents(decode(data), separated=name.lower().endswith(TABLE_ENDINGS))
    if kind not in _READERS:
        raise Unreadable(
            "A rubric is read from a Word (.docx), Excel (.xlsx), CSV, PDF or text file. "
            "Save it as one of those, or copy the table and paste it."
        )
    with damage_reported("file"):
        # Imported on demand, so that the web process never loads a parser.
        return cleaned(import_module(f"{__package__}.{_READERS[kind]}").read(data))


def typed_contents(text: str, *, separated: bool = False) -> Contents:
    """A table with commas or tabs, one in Markdown, or paragraphs."""
    if len(text) > 2 * MAX_CHARACTERS:
        raise too_large()
    lines = text.splitlines()
    if _MARKDOWN_RULE.search("\n".join(lines)):
        return cleaned(_markdown(lines))
    # A tab after a number or a bullet is a list's, and does not make a table.
    if separated or any(line.count("\t") > 1 for line in lines) or _has_header(lines):
        return cleaned(Contents([Grid(split_rows(text))], []))
    return cleaned(Contents([], [re.sub(r"^#+ |\*\*", "", line) for line in lines]))


def _has_header(lines: list[str]) -> bool:
    """Whether an early line is a few short cells, unlike a sentence with commas."""
    for line in [line for line in lines if line.strip()][:3]:
        cells = re.split(r"[,;\t|]", line)
        short = all(len(cell.split()) <= 4 for cell in cells)
        spaced = ", " in line and len(cells) < 4
        if len(cells) > 1 and short and not spaced and not re.search(r":|\.$", line.strip()):
            return True
    return False


def _markdown(lines: list[str]) -> Contents:
    grids: list[Grid] = []
    others: list[str] = []
    in_table = False
    for line in (re.sub(r"^#+ |\*\*|__", "", line).strip() for line in lines):
        if "|" in line and not in_table:
            grids.append(Grid([], others[-1] if others else ""))
        if not (in_table := "|" in line):
            others += filter(None, [line])
        elif not _MARKDOWN_RULE.match(line):
            cells = re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))
            grids[-1].rows.append([re.sub(r"<br ?/?>", "\n", c).replace("\\|", "|") for c in cells])
    return Contents(grids, others)


def cleaned(contents: Contents) -> Contents:
    """With its text normalised and no empty rows. Raises `Unreadable` past the limits."""
    filled = [cell for grid in contents.grids for row in grid.rows for cell in row if cell]
    filled += filter(None, contents.lines)
    if len(filled) > MAX_CELLS or sum(map(len, filled)) > MAX_CHARACTERS:
        raise too_large()
    grids = [
        Grid(_trimmed(grid.rows), clean_text(grid.heading), clean_text(grid.sheet))
        for grid in contents.grids
    ]
    return Contents(grids, [text for line in contents.lines if (text := clean_text(line))])


def _trimmed(rows: list[list[str]]) -> list[list[str]]:
    rows = [row for row in rows if any(row)]
    width = max((p for row in rows for p, cell in enumerate(row, 1) if cell), default=0)
    if width * len(rows) > 4 * MAX_CELLS:
        raise too_large()
    return [[clean_text(cell) for cell in row[:width]] for row in rows]
