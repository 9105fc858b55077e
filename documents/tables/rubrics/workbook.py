"""An Excel workbook's sheets, with their merged cells."""

import posixpath
from collections.abc import Iterator

from openpyxl.utils import range_boundaries

from documents.formats.package import Package
from documents.tables.rubrics.parts import MAX_CELLS, Contents, Grid, too_large
from documents.tables.xlsx import read_sheets


def read(data: bytes) -> Contents:
    sheets = read_sheets(data)
    merges = dict(_merges(Package(data)))
    grids = []
    for name, ragged in sheets.items():
        width = max(map(len, ragged), default=0)
        if width * sum(map(any, ragged)) > 4 * MAX_CELLS:
            raise too_large()
        rows = [[*row, *[""] * (width - len(row))] if any(row) else [] for row in ragged]
        for left, top, right, bottom in map(range_boundaries, merges.get(name, ())):
            covered = list(filter(None, rows[top - 1 : bottom]))
            if covered and left <= width:
                text = covered[0][left - 1]
                for row in covered:
                    row[left - 1 : right] = [text] * (min(right, width) - left + 1)
        grids.append(Grid(rows, sheet=name))
    return Contents(grids, [])


def _merges(package: Package) -> Iterator[tuple[str, list[str]]]:
    """openpyxl gives these only when it loads every cell of a sheet, empty or not."""
    links = package.xml("xl/_rels/workbook.xml.rels")
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in package.xml("xl/workbook.xml").iter("sheet"):
        part = posixpath.join("/xl", targets.get(sheet.get("id"), "")).lstrip("/")
        merged = package.xml(part).iter("mergeCell")
        yield sheet.get("name", ""), [cells.get("ref", "") for cells in merged]
