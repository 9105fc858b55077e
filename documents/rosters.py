"""Class lists: pasted, a table, a Canvas gradebook export or OneRoster's users.csv."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from documents import limits
from documents.archives import File, unpack
from documents.cleaning import clean_text
from documents.columns import Column, Layout, meaning
from documents.decoding import decode
from documents.errors import Unreadable
from documents.kinds import Kind, identify
from documents.names import given_name_first
from documents.reading import read_document
from documents.separated import split_rows
from documents.tables import Table, make_table, read_table

_EMAIL = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
_NUMBERING = re.compile(r"^(?:\d+[.)]?\s+|\d+[.)]|[-*•●]\s*)")
_NOT_STUDENTS = {"Points Possible", "Student, Test", "Test Student"}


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
        users = _users_file(name, data)
        return read_roster(users.filename, users.data)
    if kind is Kind.XLSX:
        table = read_table(name, data)
        header = [cell for cell in table.header if not re.fullmatch(r"Column \d+", cell)]
        entries = _from_table(table) if _names_people(table) else _from_rows([header, *table.rows])
    elif kind is Kind.TEXT:
        entries = parse_pasted_roster(decode(data) or "")
    else:
        entries = parse_pasted_roster(read_document(name, data).text)
    if not entries:
        raise Unreadable("No students were found. Give the list a column headed Name or Email.")
    return entries


def parse_pasted_roster(text: str) -> list[RosterEntry]:
    """The students in a pasted table, or in a list with one on each line."""
    table = make_table(split_rows(text))
    if table and _names_people(table):
        return _from_table(table)
    lines = [line for line in text.splitlines() if clean_text(line)]
    if len(lines) == 1 or all(len(_EMAIL.findall(line)) > 1 for line in lines):
        lines = [person for line in lines for person in _people_in(line)]
    return _from_rows(re.split(r"[\t;]", line) for line in lines)


def _users_file(name: str, data: bytes) -> File:
    for file in unpack(name, data):
        if isinstance(file, File) and file.filename.lower() == "users.csv":
            return file
    raise Unreadable("The zip has no users.csv in it. Unpack it and upload the class list itself.")


def _names_people(table: Table) -> bool:
    wanted = {Column.NAME, Column.GIVEN_NAME, Column.FAMILY_NAME, Column.EMAIL, Column.USERNAME}
    return not wanted.isdisjoint(map(meaning, table.header))


def _from_table(table: Table) -> list[RosterEntry]:
    layout = Layout(table.header)
    headers = [header.casefold() for header in table.header]
    canvas = "student" in headers and "id" in headers and "section" in headers
    entries = []
    for row in table.rows:
        name = layout.name(row)
        role, status = (layout.cell(row, column).lower() for column in (Column.ROLE, Column.STATUS))
        if name in _NOT_STUDENTS or status == "tobedeleted":
            continue
        if role and not re.search("student|pupil|learner", role):
            continue
        username, email = layout.cell(row, Column.USERNAME), layout.cell(row, Column.EMAIL)
        email = email or (username if _EMAIL.fullmatch(username) else "")
        if not (name or email or username):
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
    return list(dict.fromkeys(entries))


def _people_in(line: str) -> list[str]:
    """Split a line that lists several people, as an email's To field does."""
    if len(_EMAIL.findall(line)) > 1:
        return re.findall(rf".*?{_EMAIL.pattern}>?", line)
    if _EMAIL.search(line):
        return [line]
    parts = line.split(";" if ";" in line else ",")
    several = len(parts) > 2 or all(" " in part.strip() for part in parts)
    return parts if several else [line]


def _from_rows(rows: Iterable[Sequence[str]]) -> list[RosterEntry]:
    """Rows with no header: an address is the email, and the other words are the name."""
    entries = []
    for row in rows:
        line = _NUMBERING.sub("", clean_text(" ".join(row)))
        email = found[0] if (found := _EMAIL.search(line)) else ""
        parts = re.sub(r'[<>"]|\(\)|mailto:', "", line.replace(email, "")).split(",")
        words = (" ".join(word for word in part.split() if not word.isdigit()) for part in parts)
        name = given_name_first(",".join(filter(None, words)).strip(" -–"))
        if name or email:
            entries.append(RosterEntry(name or email, email))
    return list(dict.fromkeys(entries))
