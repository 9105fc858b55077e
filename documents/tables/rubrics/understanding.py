"""Reads a file's cells as a rubric, and says what it assumed, left out or cannot tell."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import takewhile

from documents.errors import Unreadable
from documents.tables.rubrics import listed, prose
from documents.tables.rubrics.drafts import OVERALL, Draft, finished
from documents.tables.rubrics.labels import is_points
from documents.tables.rubrics.matrix import (
    CRITERION,
    LEVEL,
    IsCriterion,
    Matrix,
    Row,
    is_banner,
    is_checklist,
    without_group_names,
)
from documents.tables.rubrics.parts import Contents, Criterion, Doubts, Grid, Rubric

_NOT_FOUND = (
    "No rubric was found. It needs a table with criteria along one side and levels along the "
    "other, such as “Criterion, 4, 3, 2, 1”, or paragraphs that start like “Score 4:”."
)
_INDEX = re.compile(r"#|No\.?|Nr\.?", re.IGNORECASE)
_CLEAR_LEAD = 0.5
_FORM_FIELD = re.compile(r"(?:student|name|date|class|teacher|period)\b[\w ]{0,12}:|.*___", re.I)
# These say how a rubric is laid out, and are not part of what it asks for.
_LAYOUT_WORDS = re.compile(
    r"\b(?:(?:rubric|criteria|rating) name|criteria enable range|criteri(?:on|a)|categor(?:y|ies)"
    r"|traits?|skills?|descript\w+|scale|points?|pts?|marks?|scores?|levels?|bands?|ratings?"
    r"|grades?|weight\w*|worth|max|of|to|or|and|out|below|under|less|than|possible|true|false"
    r"|[a-z])\b"
)


def understand(contents: Contents, answers: Mapping[str, str], is_criterion: IsCriterion) -> Rubric:
    """`is_criterion` tells a criterion's name from a level's. Raises `Unreadable`."""
    doubts = Doubts(answers)
    found = [one for grid in contents.grids for one in _rubrics_in(grid, doubts, is_criterion)]
    if not found:
        cells = [line for grid in contents.grids for line in _cells(grid.rows)]
        for lines in (contents.lines, cells):
            if not found and (drafts := prose.paragraphs(lines, is_criterion)):
                found = [("", drafts)]
    for grid in contents.grids:
        if not found:
            found = list(_rubrics_in(grid, doubts, is_criterion, unlikely=True))
    if not found:
        raise Unreadable(_NOT_FOUND)
    title, drafts = _chosen(found, doubts)
    criteria = finished(drafts, doubts)
    texts = [*contents.lines, *(cell for grid in contents.grids for cell in _cells(grid.rows))]
    left_out = _left_out(texts, criteria, title)
    if not title and left_out[:1] == texts[:1] and _is_title(texts[0]):
        title = left_out.pop(0)
    questions, notes = tuple(doubts.questions.values()), tuple(dict.fromkeys(doubts.notes))
    return Rubric(title, criteria, questions, notes, tuple(left_out))


def _rubrics_in(
    grid: Grid, doubts: Doubts, is_criterion: IsCriterion, *, unlikely: bool = False
) -> Iterator[tuple[str, list[Draft]]]:
    """Each has a name if it stands apart from the file's other tables."""
    ragged = _table_proper(grid.rows)
    if not ragged:
        return
    if canvas := listed.canvas_rubrics(ragged):
        yield from canvas.items()
        return
    width = max(map(len, ragged))
    columns = zip(*(row + [""] * (width - len(row)) for row in ragged), strict=True)
    columns_used = [
        list(column) for column in columns if any(column) and not _INDEX.fullmatch(column[0])
    ]
    if not any(kind.fullmatch(columns_used[0][0]) for kind in (CRITERION, LEVEL)):
        columns_used.sort(key=lambda column: not CRITERION.fullmatch(column[0]))
    rows = [list(row) for row in zip(*columns_used, strict=True)]
    if len(columns_used) < 2:
        return
    drafts = listed.a_row_for_each_level(rows)
    if not drafts:
        ways = {"rows": Matrix(rows, is_criterion), "columns": Matrix(columns_used, is_criterion)}
        best, other = sorted(ways, key=lambda way: -ways[way].likelihood)
        if not (ways[best].body and ways[other].body) or (
            ways[best].likelihood < 1 and not unlikely
        ):
            return
        if ways[best].likelihood - ways[other].likelihood < _CLEAR_LEAD:
            choices = {
                way: ", ".join(row[0] for row in ways[way].rows[1:4]) for way in (best, other)
            }
            best = doubts.ask("criteria", "Which of these are the criteria?", choices)
        drafts = ways[best].drafts(grid.heading if is_criterion(grid.heading) else "")
        for row in ways[best].totals:
            name, *cells = _cells([row])
            if cells:
                doubts.notes.append(
                    f"“{name}” is not a criterion, so is left out: {' | '.join(cells)}"
                )
        if [draft.name for draft in drafts] == [OVERALL] and len(ways[best].body) > 1:
            doubts.notes.append("Descriptors with no criterion’s name are read as one criterion.")
    if any(draft.levels or draft.weight for draft in drafts):
        _refuse_overflow(ragged)
        yield grid.sheet, drafts


def _table_proper(rows: list[Row]) -> list[Row]:
    """Without titles, lines for a name and date, repeated headers and footnotes."""
    worded = (row for row in rows if any(map(str.isalnum, "".join(row))))
    rows = [row for row in worded if not _FORM_FIELD.match(next(filter(None, row)))]
    counts = Counter(sum(map(bool, row)) for row in rows if len(set(row) - {""}) > 1)
    if not counts:
        return []
    usual = max(counts, key=lambda count: (counts[count], count))

    def is_outside(row: Row) -> bool:
        few = sum(map(bool, row)) * 2 <= usual and not any(map(CRITERION.fullmatch, row))
        return few or len(set(row) - {""}) == 1

    rows = without_group_names(rows[len(list(takewhile(is_outside, rows))) :])
    while rows and is_banner(rows[-1]) and not (is_points(rows[-1][0]) or is_checklist(rows)):
        rows.pop()
    return rows[:1] + [row for row in rows[1:] if row != rows[0]]


def _refuse_overflow(rows: list[Row]) -> None:
    """A comma in a cell that is not quoted moves every later descriptor to the wrong level."""
    for row in rows[1:]:
        if any(row[len(rows[0]) :]):
            raise Unreadable(
                f"The row “{row[0][:60]}” has more cells than the header, so its levels are "
                "unclear. Put quotation marks round any cell with a comma, or save it as .xlsx."
            )


def _chosen(found: list[tuple[str, list[Draft]]], doubts: Doubts) -> tuple[str, list[Draft]]:
    """A document's tables are one rubric, unless they have a criterion in common."""
    every = [draft for _, drafts in found for draft in drafts]
    if len(found) == 1:
        return "" if re.fullmatch(r"\D+ ?\d|Sheet", found[0][0]) else found[0][0], every
    if not any(name for name, _ in found) and len({draft.name for draft in every}) == len(every):
        return "", every
    choices = {
        str(number): name or ", ".join(draft.name for draft in drafts[:4])
        for number, (name, drafts) in enumerate(found, 1)
    }
    return found[int(doubts.ask("rubric", "Which rubric do you want?", choices)) - 1]


def _left_out(texts: list[str], criteria: tuple[Criterion, ...], title: str) -> list[str]:
    """Checks the result against the file, so that no mistake in reading it can lose text unseen."""
    parts = [part for c in criteria for part in (c.name, c.description, *dict(c.levels).values())]
    kept = _gist(" ".join([title, *parts]))
    return [
        text
        for text in dict.fromkeys(texts)
        if any(_gist(piece) not in kept for piece in re.split(r"[\n:]", text))
    ]


def _gist(text: str) -> str:
    return "".join(
        re.findall(r"[^\W\d_]+", _LAYOUT_WORDS.sub(" ", re.sub(r"\d", " ", text.lower())))
    )


def _cells(rows: list[Row]) -> list[str]:
    return [cell for row in rows for cell in dict.fromkeys(row) if cell]


def _is_title(text: str) -> bool:
    return len(text.split()) <= 12 and not text.endswith(".") and not _FORM_FIELD.match(text)
