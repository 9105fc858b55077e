"""Lists of students that have no header, as people type or paste them."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

from documents.cleaning import clean_line
from documents.identity.names import EMAIL, given_name_first

# A comma and a space stand inside a name: "Rivera, Ana".
CELL_BREAK = re.compile(r"[;\t|]|,(?! )| [-–] ")
_NUMBERING = re.compile(r"^(?:\d+[.)]?\s+|\d+[.)]|[-*•●]\s*)")
_TRAILING_CODE = re.compile(r"\s(?:\d{4,}|\d\d?[A-Z]{1,3}|\([^()]*\d[^()]*\))$")
_DETAIL = re.compile(
    r".*\d.*|(?:fe)?male|boy|girl|non-?binary|(?:she|he|they)/\w+|n/a|yes|(?:in)?active|enrolled"
    r"|student|freshman|sophomore|senior|(?:mrs?|ms|mx|miss|dr)\b\.? ?\S.*"
    r"|(?:home ?room|room|period|block|form|set|group|class) \S+",
    re.IGNORECASE,
)
LABEL = re.compile(
    r"(?:period|class|block|year|grade|total)\b.*\d.*|(?:class |group |overall )?"
    r"(?:list|roster|average|mean|median|totals?)(?: score| grade| mark)?:?"
    r"|(?:due )?date:?|(?:max(?:imum)?\.? |total )?points(?: possible)?:?|out of:?|weight|category"
    r"|max(?:imum)?\.? (?:score|marks?|grade)|student, test|test student",
    re.IGNORECASE,
)


def split_people(lines: Sequence[str]) -> Iterable[list[str]]:
    """A row of cells for each person. One line may list several, as an email's To field does."""
    # A list copied from a web page has no-break spaces.
    lines = ["\t".join(map(clean_line, line.split("\t"))) for line in lines]
    if len(lines) == 1:
        return map(CELL_BREAK.split, _people_in(lines[0]))
    # A second bare address on a line is a parent's.
    people = chain(*(_people_in(line) if line.count("<") > 1 else [line] for line in lines))
    return map(CELL_BREAK.split, people)


def _people_in(line: str) -> list[str]:
    ends = [address.end() for address in EMAIL.finditer(line)]
    if "\t" in line.strip() or len(ends) == 1:
        return [line]
    if ends:
        return [line[start:end] for start, end in pairwise([0, *ends])]
    parts = [part.strip() for part in line.split(";" if ";" in line else ",") if part.strip()]
    if any(len(part) == 1 or _DETAIL.fullmatch(part) for part in parts):
        return [line]
    # "Garcia Lopez, Ana Maria" is one student, and so is "King, Martin, Jr."
    several = ";" in line or "," in given_name_first(line)
    return [given_name_first(part) for part in parts] if several else [line]


def names_and_emails(rows: Iterable[Sequence[str]]) -> list[tuple[str, str]]:
    """The name and email address in each row, without the numbers, logins and classes."""
    people = [
        (_text_cells(row), next((found[0] for cell in row if (found := EMAIL.search(cell))), ""))
        for row in rows
    ]
    firsts = [cells[0] for cells, _ in people if len(cells) > 1]
    # A lone row cannot show whether "Ana Maria" is a whole name, so what follows is kept.
    in_halves = len(firsts) == 1 or sum(" " not in first for first in firsts) * 3 >= len(firsts)
    thirds = [cells[2] for cells, _ in people if len(cells) > 2 and not _is_detail(cells[2])]
    # Unlike homerooms, the surnames after middle names hardly repeat.
    in_thirds = len(thirds) > 2 and len(set(thirds)) > 0.8 * len(thirds)
    named = ((_name(cells, in_halves, in_thirds) or email, email) for cells, email in people)
    return [(name, email) for name, email in named if name and not LABEL.fullmatch(name)]


def _text_cells(row: Sequence[str]) -> list[str]:
    """The cells from the name onward."""
    cells = [cell for cell in map(_tidied, row) if any(map(str.isalpha, cell))]
    capitalised = [at for at, cell in enumerate(cells) if not (_is_detail(cell) or cell.islower())]
    if capitalised and " " in cells[capitalised[0]]:  # after a login, perhaps
        return cells[capitalised[0] :]
    return cells[next((at for at, cell in enumerate(cells) if not _is_detail(cell)), 0) :]


def _tidied(cell: str) -> str:
    cell = clean_line(re.sub(r'[<>"]|\(\)|mailto:', "", EMAIL.sub("", cell)))
    first, *rest = _TRAILING_CODE.sub("", _NUMBERING.sub("", cell)).strip(" -–,").split(", ")
    # In "Rivera, A" the letter is an initial; in "Ana Rivera, F" it is not.
    initial = " " not in first and len(rest) == 1 and len(rest[0]) == 1 and rest[0].isalpha()
    pieces = [first, *(piece for piece in rest if initial or not _is_detail(piece))]
    return ", ".join(pieces[1:] if pieces[1:] and _DETAIL.fullmatch(first) else pieces)


def _is_detail(cell: str) -> bool:
    """Whether a cell holds a class, a sex, a teacher or the like."""
    return (len(cell) == 1 and cell.isascii()) or bool(_DETAIL.fullmatch(cell))


def _name(cells: list[str], in_halves: bool, in_thirds: bool) -> str:
    if len(cells) < 2 or "," in cells[0]:
        return given_name_first(cells[0]) if cells else ""
    first, second, *rest = cells
    login = second.islower() and " " not in second
    if " " in first and (not in_halves or login or _is_detail(second)):
        return first
    if len(second) > 1 and _is_detail(second):
        return first
    if rest and not _is_detail(rest[0]) and (len(second.rstrip(".")) == 1 or in_thirds):
        return first + " " + second + ("" if rest[0].islower() else f" {rest[0]}")
    return f"{first} {second}"
