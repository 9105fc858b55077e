"""Class lists: pasted, a table, a Canvas gradebook export or OneRoster's users.csv."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from documents import limits
from documents.cleaning import clean_text
from documents.decoding import decode
from documents.errors import Unreadable
from documents.formats.archives import File, unpack
from documents.formats.detect import Kind, identify
from documents.identity.names import EMAIL, given_name_first, looks_like_name
from documents.tables.columns import Column, Layout, meaning
from documents.tables.csv import HEADER_SEARCH_ROWS, Rows, split_rows
from documents.tables.name_lists import CELL_BREAK, LABEL, names_and_emails, split_people
from documents.tables.table import make_table, read_rows


@dataclass(frozen=True)
class RosterEntry:
    name: str
    email: str = ""
    username: str = ""
    canvas_id: str = ""
    sis_id: str = ""
    section: str = ""


def read_roster(name: str, data: bytes) -> list[RosterEntry]:
    """The students in a file, or `Unreadable` if there are none."""
    limits.check_file_size(len(data))
    kind = identify(name, data)
    if kind is Kind.ZIP:
        entries = _from_oneroster(name, data)
    elif kind is Kind.TEXT:
        entries = parse_pasted_roster(decode(data))
    elif kind is Kind.XLSX:
        sheets = list(read_rows(name, data).values())
        headed = [entry for rows in sheets for entry in _from_table(rows) or []]
        entries = headed or next(filter(None, map(_from_rows, sheets)), [])
    else:
        raise Unreadable("This file is not a table. Paste the names, or upload a .csv or .xlsx.")
    if not entries:
        raise Unreadable("No students were found. Give the list a column headed Name or Email.")
    return _without_repeats(entries)


def parse_pasted_roster(text: str) -> list[RosterEntry]:
    """The students in a pasted table, or in a list with one on each line."""
    lines = [line for line in text.splitlines() if clean_text(line)]
    if len(lines) > limits.MAX_TABLE_ROWS:
        raise limits.table_too_large()
    headers = (re.split(r"[,;|\t]", line) for line in lines[:HEADER_SEARCH_ROWS])
    entries = _from_table(split_rows(text)) if any(map(_names_people, headers)) else None
    if entries is None:
        entries = _from_rows(split_people(lines))
    return _without_repeats(entries)


def _without_repeats(entries: list[RosterEntry]) -> list[RosterEntry]:
    """Drop repeated students.

    Two lines with only the same name may be two students. With the same address they are one.
    """
    kept = {
        entry if entry.email or entry.username or entry.canvas_id or entry.sis_id else place: entry
        for place, entry in enumerate(entries)
    }
    return list(kept.values())


def _from_oneroster(name: str, data: bytes) -> list[RosterEntry]:
    files = {
        file.filename.lower(): file.data
        for file in unpack(name, data)
        if isinstance(file, File) and file.filename.lower() in ("users.csv", "roles.csv")
    }
    if "users.csv" not in files:
        raise Unreadable("The zip has no users.csv. Unpack it and upload the class list itself.")
    entries = parse_pasted_roster(decode(files["users.csv"]))
    if "roles.csv" not in files:
        return entries
    # Version 1.2 says who is a student in a file of its own.
    header, *rows = split_rows(decode(files["roles.csv"])) or [[]]
    roles = [dict(zip(header, row, strict=False)) for row in rows]
    students = {role.get("userSourcedId") for role in roles if role.get("role") == "student"}
    return [entry for entry in entries if entry.sis_id in students]


def _names_people(header: Sequence[str]) -> bool:
    wanted = {Column.NAME, Column.GIVEN_NAME, Column.FAMILY_NAME, Column.EMAIL, Column.USERNAME}
    return not wanted.isdisjoint(map(meaning, header))


def _from_table(rows: Rows) -> list[RosterEntry] | None:
    """The students in rows that have a header; None if they have none."""
    table = make_table(rows)
    if not table or not _names_people(table.header):
        return None
    layout = Layout(table.header)
    headers = [header.casefold() for header in table.header]
    canvas = "student" in headers and "id" in headers and "section" in headers
    entries: list[RosterEntry] = []
    for row in table.rows:
        if len(table.header) - table.overflow == 1:
            # Under a lone "Name" stands a pasted list, whose lines may hold addresses too.
            entries += _from_rows([CELL_BREAK.split(", ".join(row))])
            continue
        if table.overflow and row[-table.overflow]:
            row = _with_name_rejoined(row, layout)
        name = layout.name(row)
        role, status = (layout.cell(row, column).lower() for column in (Column.ROLE, Column.STATUS))
        if LABEL.fullmatch(name) or status == "tobedeleted":
            continue
        # In a gradebook, "Class" and "average" may stand in the two name columns.
        if LABEL.fullmatch(" ".join(reversed(name.split()))):
            continue
        if role and not re.search("student|pupil|learner", role):
            continue
        username, email = layout.cell(row, Column.USERNAME), layout.cell(row, Column.EMAIL)
        # "n/a" is nobody's address.
        email = address[0] if (address := EMAIL.search(f"{email} {username}")) else ""
        if not any(map(str.isalnum, name + email + username)):
            continue
        plain_id = layout.cell(row, Column.ID)
        entries.append(
            RosterEntry(
                name=given_name_first(name) or email or username,
                email=email,
                username=username,
                canvas_id=plain_id if canvas else "",
                sis_id=layout.cell(row, Column.SIS_ID),
                section=layout.cell(row, Column.SECTION),
            )
        )
    return entries


def _with_name_rejoined(row: tuple[str, ...], layout: Layout) -> tuple[str, ...]:
    """Rejoin a name that a comma split.

    A row with a cell too many may hold "Rivera, Ana" without its quotation marks.
    """
    for at in layout.places(Column.NAME):
        if " " not in row[at] and looks_like_name(name := f"{row[at]}, {row[at + 1]}"):
            return (*row[:at], name, *row[at + 2 :])
    return row


def _from_rows(rows: Iterable[Sequence[str]]) -> list[RosterEntry]:
    return [RosterEntry(name, email) for name, email in names_and_emails(rows)]
