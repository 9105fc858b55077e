"""The score column of a table of essays."""

import re

from documents.tables.columns import Column, Layout
from documents.tables.table import Table

_NUMBER = r"\d+(?:[.,]\d+)?"
_SCORE = re.compile(
    rf"'?([-+]?\d*[.,]?\d+(?:[eE][-+]?\d\d?)?)\.?(?: ?(?:/|(?:out )?of) ?({_NUMBER}))?"
    r"(?: ?pts?| points?)?"
)
_HEADER_MAXIMUM = re.compile(rf"(?:/|\bof|\(|\[|\d ?(?:[-–]|to)) ?({_NUMBER})[)\]]?$", re.I)


def read_scores(table: Table) -> list[tuple[float | None, float | None]]:
    """Each row's score, and the maximum that its cell or the header gives."""
    layout = Layout(table.header)
    # Beside "Score", "Grade" is the school year.
    places = sorted(layout.places(Column.SCORE), key=lambda at: "grade" in table.header[at].lower())
    if not places:
        return [(None, None)] * len(table.rows)
    stated = _HEADER_MAXIMUM.search(table.header[places[0]])
    scores = [_score(row[places[0]], stated[1] if stated else "") for row in table.rows]
    given = [score for score, _ in scores if score is not None]
    # A quiz exports 0 for an essay that nobody has marked.
    if layout.places(Column.ATTEMPT) or (len(given) > 1 and not any(given)):
        return [(score, out_of) if score else (None, None) for score, out_of in scores]
    return scores


def _score(cell: str, maximum: str) -> tuple[float | None, float | None]:
    """A cell's score and maximum.

    A letter grade or "absent" is no score, and no reason to refuse the essay.
    """
    plain = re.sub(" ?½", ".5", cell).replace("−", "-").replace("．", ".")
    if not (found := _SCORE.fullmatch(plain)):
        return None, None
    maximum = found[2] or maximum
    return float(found[1].replace(",", ".")), float(maximum.replace(",", ".")) if maximum else None
