"""Rubrics that list their levels: Canvas's export, and tables with a row for each level."""

from itertools import pairwise

from documents.errors import Unreadable
from documents.tables.rubrics import labels
from documents.tables.rubrics.drafts import Draft, joined
from documents.tables.rubrics.labels import Label, label
from documents.tables.rubrics.matrix import CRITERION, DESCRIPTION, LEVEL, Row

_RATING = ("rating name", "rating description", "rating points")


def canvas_rubrics(rows: list[Row]) -> dict[str, list[Draft]]:
    """By rubric name. Each row is a criterion, and ends in three cells for each of its ratings."""
    header = [" ".join(cell.lower().replace("_", " ").split()) for cell in rows[0]]
    if not {"criteria name", "rating points"} <= set(header):
        return {}
    start = next(place for place, name in enumerate(header) if name in _RATING)
    order = list(dict.fromkeys(name for name in header if name in _RATING))
    # A row may have more ratings than the header.
    header += [
        order[(place - start) % len(order)] for place in range(len(header), max(map(len, rows)))
    ]
    rubrics: dict[str, list[Draft]] = {}
    title = ""
    for row in rows[1:]:
        fields = dict(zip(header, row, strict=False))
        if not fields.get("criteria name"):
            continue
        draft = Draft(fields["criteria name"], fields.get("criteria description", ""))
        cells = [pair for pair in zip(header, row, strict=False) if pair[0] in _RATING]
        for first in range(0, len(cells), len(order)):
            name, text, points = map(dict(cells[first : first + len(order)]).get, _RATING)
            if name or text or points:
                if (top := label(points or "")).high is None or top.name:
                    raise Unreadable(f"{draft.name}: “{points or ''}” is not a number of points.")
                draft.levels.append((Label(name or "", top.high, top.high), text or ""))
        if fields.get("criteria enable range", "").lower() == "true":
            draft.levels = _as_ranges(draft.levels)
        title = fields.get("rubric name") or title
        rubrics.setdefault(title, []).append(draft)
    return rubrics


def _as_ranges(levels: list[tuple[Label, str]]) -> list[tuple[Label, str]]:
    """In Canvas a range runs down from its points to just above the next rating's."""
    tops = sorted({named.high or 0 for named, _ in levels})
    step = 1 if all(top == int(top) for top in tops) else 0.5
    lows = {top: min(top, below + step) for below, top in pairwise(tops)}
    return [(Label(one.name, lows.get(one.high or 0, 0), one.high), text) for one, text in levels]


def a_row_for_each_level(rows: list[Row]) -> list[Draft]:
    """A table such as "Criterion, Level, Points, Description". Empty if it is not one."""
    header, *body = rows
    names, levels, texts = (
        [place for place, cell in enumerate(header) if kind.fullmatch(cell)]
        for kind in (CRITERION, LEVEL, DESCRIPTION)
    )
    if not (names and levels and texts):
        return []
    drafts: dict[str, Draft] = {}
    name = ""
    for row in body:
        name = row[names[0]] or name
        draft = drafts.setdefault(name, Draft.headed(name))
        if stated := " ".join(row[place] for place in levels).strip():
            draft.levels.append((label(stated), joined([row[place] for place in texts])))
        for place, heading in enumerate(header):
            if place not in (*names, *levels, *texts):
                draft.weight = draft.weight or labels.weight_in(row[place], heading)
    listed = [draft for draft in drafts.values() if draft.levels]
    return listed if any(len(draft.levels) > 1 for draft in listed) else []
