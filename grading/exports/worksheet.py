"""Reads Moodle's grading worksheet, whose columns vary and are in the teacher's language."""

import re
from dataclasses import dataclass

from accounts.errors import Refused
from documents import limits
from documents.cleaning import clean_line
from documents.decoding import decode
from documents.errors import Unreadable
from documents.hints import StudentHint
from documents.names import name_words
from documents.separated import split_rows

MAX_WORKSHEET_BYTES = 5 * limits.MEGABYTE  # it is read while the teacher waits

_PARTICIPANT = re.compile(r"\D+?(\d{1,18})")  # "Participant 7731", "Teilnehmer/in7731"
_DECIMAL = re.compile(r"\d{1,6}(?:[.,]\d+)?")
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
    grade: int
    maximum: int
    comments: int | None

    def hint(self, row: list[str]) -> StudentHint | None:
        if not (found := _participant(row)):
            return None
        before = [clean_line(cell) for cell in row[1 : self.grade]]
        email = next((cell for cell in before if re.fullmatch(r"\S+@\S+", cell)), "")
        # With blind marking there is no name, and the status stands in its place.
        return StudentHint(before[0] if before else "", email, lms="moodle", lms_id=found[1])

    def most(self, row: list[str]) -> float:
        return float(row[self.maximum].replace(",", "."))


def read_worksheet(data: bytes) -> Worksheet:
    if len(data) > MAX_WORKSHEET_BYTES:
        raise Refused(f"A worksheet can be up to {limits.megabytes(MAX_WORKSHEET_BYTES)}.")
    try:
        table = [row for row in split_rows(decode(data) or "") if any(map(str.strip, row))]
    except Unreadable as error:
        raise Refused(f"{_NOT_A_WORKSHEET} Its quotation marks do not pair up.") from error
    start = next((at for at, row in enumerate(table) if at and _participant(row)), None)
    if start is None:
        raise Refused(_NOT_A_WORKSHEET)
    header = table[start - 1]
    while not header[-1].strip():
        header.pop()
    if len(header) > limits.MAX_TABLE_COLUMNS or len(table) > limits.MAX_TABLE_ROWS:
        raise Refused(str(limits.table_too_large()))
    if any(any(map(str.strip, row[len(header) :])) for row in table[start:]):
        raise Refused("A row has more cells than the header. Download the worksheet again.")
    rows = [(row + [""] * len(header))[: len(header)] for row in table[start:]]
    titles = [" ".join(name_words(title)) for title in header]
    grade, maximum = _grade_places(titles, [row for row in rows if _participant(row)])
    return Worksheet(header, rows, grade, maximum, _comments_place(header, titles, maximum))


def _participant(row: list[str]) -> re.Match[str] | None:
    return _PARTICIPANT.fullmatch(clean_line(row[0][:100]))


def _grade_places(titles: list[str], rows: list[list[str]]) -> tuple[int, int]:
    """The maximum is the same number all the way down. The grade stands just before it."""
    columns = [{cell.strip() for cell in column} for column in zip(*rows, strict=True)]
    steady = [
        place
        for place, cells in enumerate(columns)
        if place > 1 and len(cells) == 1 and _DECIMAL.fullmatch(min(cells))
    ]
    named = [place for place in steady if _MAXIMUM.search(titles[place])]
    # Of two such columns side by side, the first holds grades that happen to be equal.
    if maxima := named or steady[-1:]:
        grades = (place for place, title in enumerate(titles) if _GRADE.fullmatch(title))
        grade = next(grades, maxima[0] - 1)
        numeric = all(_DECIMAL.fullmatch(cell) for cell in columns[grade] - {"", "-"})
        if numeric and grade != maxima[0]:
            return grade, maxima[0]
    raise Refused(
        "The worksheet has no grade column with a maximum beside it. Download it again from "
        "Moodle, where the assignment must be graded in points, not with a scale."
    )


def _comments_place(header: list[str], titles: list[str], maximum: int) -> int | None:
    """In any language, it follows the last of the two "Last modified (…)" columns."""
    later = range(maximum + 1, len(header))
    dated = [place for place in later if re.search(r"[(（]", header[place])]
    after = [place for place in later if not dated or place > dated[-1]]
    named = [place for place in after if _COMMENTS.search(titles[place])]
    return named[0] if named else after[0] if len(dated) > 1 and len(after) == 1 else None
