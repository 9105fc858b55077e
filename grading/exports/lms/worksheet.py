"""Reads Moodle's grading worksheet, whose columns vary and are in the teacher's language."""

import re
from dataclasses import dataclass

from accounts.errors import Refused
from documents import limits
from documents.cleaning import clean_line
from documents.decoding import decode
from documents.errors import Unreadable
from documents.identity.hints import StudentHint
from documents.identity.names import name_words
from documents.tables.columns import Column, Layout
from documents.tables.csv import split_rows

MAX_WORKSHEET_BYTES = 5 * limits.MEGABYTE  # it is read while the teacher waits

_PARTICIPANT = re.compile(r"[^\d@]{1,60}(\d{1,18})")  # "Participant 7731", "Teilnehmer/in7731"
_DECIMAL = re.compile(r"\d{1,6}(?:[.,]\d+)?(?:[eE][-+]?\d\d?)?")
_MAXIMUM = re.compile(r"\bmax|massim|maks|bestwertung|hochst|максим|最大|最高")
_GRADE = re.compile(
    r"grade|bewertung|note|nota|calificacion|qualificacio|valutazione|cijfer|avaliacao|ocena"
)
_COMMENTS = re.compile(r"feedback|comment|kommentar|coment|retroalim|komentar|коммент|отзыв")
_NOT_A_WORKSHEET = (
    "This is not a Moodle grading worksheet. In the assignment’s grading actions, choose "
    "“Download grading worksheet”, and send that .csv file."
)


@dataclass(frozen=True)
class Worksheet:
    """Every cell as it was, and the places of the columns to fill."""

    header: list[str]
    rows: list[list[str]]
    identifier: int
    name: int
    grade: int
    maximum: int
    comments: int | None

    def hint(self, row: list[str]) -> StudentHint | None:
        if not (number := _participant(row[self.identifier])):
            return None
        email = next((c.strip() for c in row if re.fullmatch(r"\s*[^\s@]+@\S+\s*", c)), "")
        # With blind marking the status stands in the name's place, and matches nobody.
        return StudentHint(clean_line(row[self.name]), email, lms="moodle", lms_id=number)

    def most(self, row: list[str]) -> float:
        if (most := _number(row[self.maximum])) is None:
            raise Refused(
                f"The maximum grade of {row[self.identifier]} is “{row[self.maximum][:40]}”, "
                "which is not a number. Download the worksheet again."
            )
        return most


def read_worksheet(data: bytes) -> Worksheet:
    if len(data) > MAX_WORKSHEET_BYTES:
        raise Refused(f"A worksheet can be up to {limits.megabytes(MAX_WORKSHEET_BYTES)}.")
    try:
        table = [row for row in split_rows(decode(data)) if any(map(str.strip, row))]
    except Unreadable as error:
        raise Refused(f"{_NOT_A_WORKSHEET} Its rows cannot be told apart.") from error
    cells = ((at, place, c) for at, row in enumerate(table) for place, c in enumerate(row))
    # A title above the header may end in a number too, but has no neighbours.
    found = ((at, place) for at, place, c in cells if at and _participant(c) and any(table[at][1:]))
    start, identifier = next(found, (0, 0))
    if not start:
        raise Refused(_NOT_A_WORKSHEET)
    header = table[start - 1]
    while not header[-1].strip():
        header.pop()
    if identifier >= len(header):
        raise Refused(_NOT_A_WORKSHEET)
    if len(header) > limits.MAX_TABLE_COLUMNS or len(table) > limits.MAX_TABLE_ROWS:
        raise Refused(str(limits.table_too_large()))
    if any(any(map(str.strip, row[len(header) :])) for row in table[start:]):
        raise Refused("A row has more cells than the header. Download the worksheet again.")
    rows = [(row + [""] * len(header))[: len(header)] for row in table[start:]]
    titles = [" ".join(name_words(title)) for title in header]
    name = next(iter(Layout(header).places(Column.NAME)), (identifier + 1) % len(header))
    grade, maximum = _grade_places(titles, [row for row in rows if _participant(row[identifier])])
    return Worksheet(
        header, rows, identifier, name, grade, maximum, _comments_place(header, titles)
    )


def _participant(cell: str) -> str:
    found = _PARTICIPANT.fullmatch(cell.strip())
    return found[1] if found else ""


def _number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if _DECIMAL.fullmatch(cell.strip()) else None


def _grade_places(titles: list[str], rows: list[list[str]]) -> tuple[int, int]:
    """Finds the grade and maximum columns: by title, or else by the maximum's one steady number."""
    columns = [{cell.strip() for cell in column} for column in zip(*rows, strict=True)]
    numeric = [place for place, cells in enumerate(columns) if any(map(_number, cells))]
    named = [place for place in numeric if _MAXIMUM.search(titles[place])]
    # Of two steady columns side by side, the first holds grades that happen to be equal.
    if maxima := named or [place for place in numeric if len(columns[place]) == 1][-1:]:
        maximum = maxima[0]
        if grades := [place for place, title in enumerate(titles) if _GRADE.fullmatch(title)]:
            if grades[0] != maximum:
                return grades[0], maximum
        elif maximum and None not in map(_number, columns[maximum - 1] - {"", "-"}):
            return maximum - 1, maximum
    raise Refused(
        "The worksheet has no grade column with a maximum beside it. Download it again from "
        "Moodle, where the assignment must be graded in points, not with a scale."
    )


def _comments_place(header: list[str], titles: list[str]) -> int | None:
    """Finds the comments column: by title, or else after the two "Last modified (…)" columns."""
    dated = [place for place, title in enumerate(header) if re.search(r"[(（]", title)]
    if named := [place for place, title in enumerate(titles) if _COMMENTS.search(title)]:
        return named[-1]
    return dated[-1] + 1 if len(dated) > 1 and dated[-1] + 2 == len(header) else None
