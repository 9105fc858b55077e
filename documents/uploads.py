"""One uploaded file, which may be a zip or a table, to the essays in it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import IO

from documents.errors import Unreadable, UnreadablePicture, damage_reported
from documents.essays import make_essay
from documents.formats.archives import File, unpack
from documents.formats.detect import TABLE_ENDINGS, Kind, identify
from documents.identity.typed_work import Receipt, read_receipt, typed_document, unwrap_canvas
from documents.items import Essay, Item, Skipped
from documents.read import extract
from documents.tables.columns import Column, meaning
from documents.tables.csv import known_headers
from documents.tables.essay_tables import read_essay_tables
from documents.tables.table import Table, read_tables

FileReader = Callable[[File, str | None], Iterable[Item]]


def read_file(file: File, essay_column: str | None) -> list[Item]:
    try:
        with damage_reported("file"):
            return _items(file, essay_column)
    except UnreadablePicture as error:
        return [file.failure(str(error), error.pictures)]
    except Unreadable as error:
        return [file.failure(str(error))]


def read_upload(
    name: str,
    data: bytes | IO[bytes],
    *,
    essay_column: str | None = None,
    read: FileReader = read_file,
) -> Iterator[Item]:
    """Read an uploaded file, zip or table.

    At least one item for every file. `name` may hold the path in a dropped folder.
    """
    receipt: Receipt | None = None
    for file in unpack(name, data):
        if not isinstance(file, File):
            yield file
            continue
        receipt = read_receipt(file) or receipt
        if receipt and receipt.attempt in file.name:
            file = replace(file, hint=receipt.hint)
        yield from read(file, essay_column)


def _items(file: File, essay_column: str | None) -> list[Item]:
    if receipt := read_receipt(file):
        if not receipt.typed and receipt.has_files:
            return [Skipped(file.name, "Blackboard's receipt for a file, not an essay.")]
        hint, document = file.hint, typed_document(receipt.typed)
    else:
        kind = identify(file.filename, file.data)
        if tables := _tables(file, kind):
            return list(read_essay_tables(file, tables, essay_column))
        hint, document = unwrap_canvas(file, extract(file.data, kind))
    blank = Essay(file.name, file.filename, "", hint, original=file.data, filename=file.filename)
    return [make_essay(blank, document)]


def _tables(file: File, kind: Kind) -> list[Table]:
    """The tables in a file, or none if it is a document."""
    named_as_table = file.filename.lower().endswith(TABLE_ENDINGS)
    if kind is Kind.XLSX or (kind is Kind.TEXT and named_as_table):
        return read_tables(file.filename, file.data)
    if kind is Kind.TEXT:
        # Excel saves "Unicode Text" as a table in a .txt file.
        with suppress(Unreadable):
            table = read_tables(file.filename, file.data)[0]
            if known_headers(list(table.header)) > 1 and _is_full(table):
                return [table]
    return []


def _is_full(table: Table) -> bool:
    """Whether text is a filled table.

    A worksheet that opens with "Name  Date" has nothing under those words.
    """
    wide = sum(any(row[1:]) for row in table.rows)
    blanks_to_fill = any(header.endswith((":", "_")) for header in table.header)
    has_room = any(meaning(header) in (Column.ESSAY, None) for header in table.header)
    return has_room and not table.overflow and not blanks_to_fill and wide * 2 > len(table.rows)
