"""A rubric with criteria along one side and levels along the other."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import filterfalse, groupby

from documents.errors import Unreadable
from documents.tables.rubrics import labels
from documents.tables.rubrics.drafts import OVERALL, Draft, joined
from documents.tables.rubrics.labels import Label, is_level_name, is_points, label

Row = list[str]
IsCriterion = Callable[[str], bool]

CRITERION = re.compile(
    r"(?:\w+ )?(?:criteri(?:on|a)|categor(?:y|ies)|traits?|dimensions?|skills?|domains?|strands?"
    r"|aspects?|elements?|components?|areas?)(?: name| title)?:?",
    re.IGNORECASE,
)
LEVEL = re.compile(
    r"(?:performance |score )?(?:scores?|levels?|bands?|ratings?|grades?|points?|pts|marks?|scale)"
    r"(?: name| title| range)?:?",
    re.IGNORECASE,
)
DESCRIPTION = re.compile(r"(?:\w+ )?(?:descript\w+|definition|indicators?)(?: .*)?", re.IGNORECASE)
_ASIDE = re.compile(
    r"(?:\w+ )?(?:comments?|notes?|feedback|standards?|weight\w*(?: score)?|total)", re.IGNORECASE
)
TOTAL = re.compile(r"(?:grand |sub-?)?total\b|final (?:score|grade|mark)|comments?\b", re.I)
_ONLY_A_TOTAL = re.compile(
    r"(?:(?:grand |sub-?|overall )?totals?(?: (?:score|points?|marks?|grade|possible|earned))*"
    r"|final (?:score|grade|mark)|(?:(?:teacher|general|overall)\S* )?(?:comments?|feedback))"
    r"(?: ?\(.*\))?[\W\d_]*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Matrix:
    """A table of equal rows, taken to have a criterion in each."""

    rows: list[Row]
    is_criterion: IsCriterion

    @property
    def likelihood(self) -> float:
        """How much speaks for this way round. Above zero, something does."""
        header, body = self.rows[: self._header_depth()], self.body
        across = max(map(self._share_of_levels, header), default=0)
        in_cells = sum(bool(_own_points(row[1:])) for row in body) / max(len(body), 1)
        down = self._share_of_criteria([row[0] for row in body])
        astray = max((self._share_of_criteria(row[1:]) for row in header), default=0)
        corner = self.rows[0][0]
        says = bool(CRITERION.fullmatch(corner)) - bool(LEVEL.fullmatch(corner))
        return 2 * max(across, in_cells) + down - 2 * astray + 0.5 * says

    @property
    def body(self) -> list[Row]:
        return self.rows[self._header_depth() :]

    @property
    def totals(self) -> list[Row]:
        """The rows for a total or for comments."""
        found = list(filter(_is_total, self.body))
        # A holistic rubric may call its one row of descriptors "Total".
        return [] if len(found) == len(self.body) == 1 and _is_described(found[0]) else found

    def drafts(self, heading: str) -> list[Draft]:
        """`heading` names a criterion that the table does not."""
        depth = self._header_depth()
        header, body = _stacked(self.rows[:depth], len(self.rows[0])), self.body
        totals = self.totals
        body = [row for row in body if row not in totals]
        if all(_own_points(row[1:-1]) for row in body):  # "Ratings" then only spans them
            header = [
                "" if 0 < place < len(header) - 1 and LEVEL.fullmatch(cell) else cell
                for place, cell in enumerate(header)
            ]
        columns = _Columns.of(header, body)
        return [
            columns.draft(name, header, rows)
            for name, header, rows in _criteria(columns, header, body, heading)
        ]

    def _header_depth(self) -> int:
        """Levels' names and their points may have a row each, under one that spans them."""
        first = self.rows[0]
        if self._names_criterion(first[0]):
            below = self.rows[1:2]
            alike = any(not row[0] or _own_points(row[1:]) for row in below)
            if alike or not self._share_of_levels(first):
                return 0
        depth = 1
        for row in self.rows[1:3]:
            heads = (
                row[0] in ("", first[0]) or LEVEL.fullmatch(row[0]) or CRITERION.fullmatch(row[0])
            )
            if not (heads and self._share_of_levels(row) >= 0.5):
                break
            depth += 1
        return min(depth, max(len(self.rows) - 1, 1))

    def _share_of_levels(self, row: Row) -> float:
        cells = [cell for cell in dict.fromkeys(row[1:]) if cell and not _heads_an_aside(cell)]
        levels = [cell for cell in cells if _is_level(cell) and not self._names_criterion(cell)]
        return len(levels) / len(cells) if len(levels) > 1 else 0

    def _share_of_criteria(self, cells: list[str]) -> float:
        return sum(map(self._names_criterion, cells)) / max(sum(map(bool, cells)), 1)

    def _names_criterion(self, cell: str) -> bool:
        """The word "Developing" names a level, though "Development" names a criterion."""
        name = label(Draft.headed(cell).name).name
        level = is_level_name(name) and (" " not in name or label(cell).low is not None)
        generic = level or CRITERION.fullmatch(name) or LEVEL.fullmatch(name)
        return not generic and len(name.split()) <= 6 and self.is_criterion(name)


@dataclass(frozen=True)
class _Columns:
    name: int | None
    weights: list[int]
    levels: list[int]
    asides: list[int]  # kept in the criterion's description

    @classmethod
    def of(cls, header: Row, body: list[Row]) -> "_Columns":
        rows = [row for row in body if not is_banner(row)] or body
        cells = [[row[place] for row in rows] for place in range(len(header))]
        numbered = [p for p, cell in enumerate(header) if label(cell).low is not None]
        first_level = next((p for p, cell in enumerate(header) if _is_level(cell)), None)
        weights = [
            place
            for place, heading in enumerate(header)
            if not is_points(heading)
            and (heading or place == len(header) - 1)
            and (first_level is None or not _is_level(heading) or _heads_an_aside(heading))
            and _holds_weights(cells[place], heading)
        ]
        # Before the levels there may be a group, the name and a description.
        start = first_level if first_level is not None and not any(header[1:first_level]) else None
        if start is None:
            start = 1
            while start < len(header) and (start in weights or _heads_an_aside(header[start])):
                start += 1
        leading = [p for p in range(start) if p not in weights]
        name = _name_column([p for p in leading if not DESCRIPTION.fullmatch(header[p])], cells)
        if name is None and leading:
            name = leading[0]
        rest = [place for place in range(start, len(header)) if place not in weights]
        if len(numbered) > 1:
            levels = [place for place in rest if place in numbered or not header[place]]
        else:
            levels = [
                p for p in rest if not _heads_an_aside(header[p]) and (header[p] or any(cells[p]))
            ]
        asides = [p for p in (*leading, *rest) if p not in levels and (name is None or p > name)]
        return cls(name, weights, levels, asides)

    def draft(self, name: str, header: Row, rows: list[Row]) -> Draft:
        draft = Draft.headed(name)
        if DESCRIPTION.fullmatch(draft.name) or CRITERION.fullmatch(draft.name):
            draft.name = OVERALL
        for place in self.weights:
            for cell in filterfalse(labels.is_blank, (row[place] for row in rows)):
                if not (weight := labels.weight_in(cell, header[place])):
                    raise Unreadable(
                        f"{draft.name}: “{cell[:60]}” is not a weight. Type one like 2 or 30%."
                    )
                draft.weight = draft.weight or weight
        asides = [draft.description]
        for place in self.asides:
            if text := _down(rows, place):
                plain = not header[place] or DESCRIPTION.fullmatch(header[place])
                asides.append(text if plain else f"{header[place]}: {text}")
        draft.description = "\n".join(filter(None, asides))
        draft.levels = list(self._levels(header, rows))
        return draft

    def _levels(self, header: Row, rows: list[Row]) -> Iterator[tuple[Label, str]]:
        """Points in a row of their own, or in each descriptor, count over the header's."""
        of_points = [row for row in rows if _is_points_row([row[p] for p in self.levels])]
        texts = [_down([row for row in rows if row not in of_points], p) for p in self.levels]
        in_cells = _own_points(texts)
        headed = any(header[place] for place in self.levels)
        above = Label()
        for place, text in zip(self.levels, texts, strict=True):
            if not text and not (header[place] or of_points):
                continue
            above = label(header[place]) if header[place] or not headed else above
            own = label(of_points[0][place]) if of_points else None
            if in_cells:
                own, text = in_cells.get(text, (Label(), ""))
            if own is None:
                yield above, text
            elif own.low is not None or text:
                name = ": ".join(dict.fromkeys(filter(None, [above.name, own.name])))
                yield Label(name, own.low, own.high), text


def is_banner(row: Row) -> bool:
    """Whether a row is one cell, from its left edge."""
    return bool(row[0]) and len(set(row) - {""}) == 1


def is_checklist(rows: list[Row]) -> bool:
    """Whether the levels have names and points alone, and their cells are left to be ticked."""
    return bool(CRITERION.fullmatch(rows[0][0])) and not any(any(row[1:]) for row in rows[1:])


def _is_total(row: Row) -> bool:
    """A criterion may be called "Total effect", but then it has descriptors."""
    name = next(filter(None, row), "")
    return bool(_ONLY_A_TOTAL.fullmatch(name) or (TOTAL.match(name) and not _is_described(row)))


def _is_described(row: Row) -> bool:
    return len({cell for cell in row if cell[:1].isalpha()}) >= 4


def without_group_names(rows: list[Row]) -> list[Row]:
    """Drop a first row that only groups the columns of a full header."""
    if rows[2:] and CRITERION.fullmatch(rows[1][0]) and sum(map(_is_level, rows[1])) > 1:
        levels = {cell for cell in rows[0] if _is_level(cell)}
        if len(levels) < 2 and len({*rows[0][1:]} - {""}) < 3 and rows[0][0] != rows[1][0]:
            return rows[1:]
    return rows


def _criteria(
    columns: _Columns, header: Row, body: list[Row], heading: str
) -> Iterator[tuple[str, Row, list[Row]]]:
    """Each criterion's heading, the header that it stands under, and its rows."""
    placed: list[tuple[str, Row, Row]] = []
    name, checklist = heading or OVERALL, is_checklist([header, *body])
    for row in body:
        own = "" if columns.name is None else row[columns.name]
        if is_banner(row) and len(body) > 1 and not checklist:
            name = row[0]
        elif CRITERION.fullmatch(own) and _is_points_row([row[p] for p in columns.levels]):
            header = row
        else:
            name = own if own and not (placed and LEVEL.fullmatch(own)) else name
            placed.append((name, header, row))
    for (name, header), group in groupby(placed, key=lambda one: one[:2]):
        yield name, header, [row for _, _, row in group]


def _name_column(candidates: list[int], cells: list[list[str]]) -> int | None:
    """The first with a different name in every row, since a group's name repeats."""
    distinct = (p for p in candidates if all(cells[p]) and len(set(cells[p])) == len(cells[p]))
    return next(distinct, candidates[-1] if candidates else None)


def _stacked(rows: list[Row], width: int) -> Row:
    """One header from several rows, less any cell that only spans the levels."""
    kept = [
        [cell if row.count(cell) < 2 or is_points(cell) or len(rows) == 1 else "" for cell in row]
        for row in rows
    ]
    corner = next((row[0] for row in rows if row[0]), "")
    return [_down(kept, place) if place or is_points(corner) else corner for place in range(width)]


def _down(rows: list[Row], place: int) -> str:
    return joined(list(dict.fromkeys(row[place] for row in rows)))


def _own_points(cells: list[str]) -> dict[str, tuple[Label, str]]:
    """Each descriptor's own points, if they all have some and no two have the same."""
    split = {cell: labels.own_points(cell) for cell in cells if cell}
    found = {cell: parts for cell, parts in split.items() if parts}
    distinct = len({named.low for named, _ in found.values()}) == len(split)
    return found if distinct and len(found) > 1 else {}


def _is_level(cell: str) -> bool:
    found = label(cell)
    short = len(found.name.split()) <= 8
    return is_level_name(found.name) or (found.low is not None and short)


def _is_points_row(cells: list[str]) -> bool:
    return len(set(cells) - {""}) > 1 and all(is_points(cell) for cell in cells if cell)


def _heads_an_aside(cell: str) -> bool:
    generic = (_ASIDE, DESCRIPTION, CRITERION, LEVEL)
    return any(kind.fullmatch(cell) for kind in generic) and not is_level_name(cell)


def _holds_weights(cells: list[str], heading: str) -> bool:
    if "weight" in heading.lower() and len(heading.split()) < 3:
        return any(map(str.isdigit, "".join(cells)))
    filled = list(filterfalse(labels.is_blank, cells))
    return bool(filled) and all(labels.weight_in(cell, heading) for cell in filled)
