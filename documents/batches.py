"""One uploaded file, which may be a zip or a table, to the essays in it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from documents.archives import File, unpack
from documents.decoding import decode
from documents.errors import Unreadable, UnreadablePicture
from documents.essay_tables import read_essay_tables
from documents.essays import make_essay
from documents.items import Essay, Item
from documents.kinds import Kind, identify
from documents.reading import extract
from documents.separated import known_headers
from documents.tables import Table, read_tables

FileReader = Callable[[File, str | None], Iterable[Item]]


def read_upload(name: str, data: bytes, *, essay_column: str | None = None) -> Iterator[Item]:
    """At least one item for every file. `name` may hold the path in a dropped folder."""
    return read_each(name, data, essay_column, read_file)


def read_each(name: str, data: bytes, essay_column: str | None, read: FileReader) -> Iterator[Item]:
    for file in unpack(name, data):
        if isinstance(file, File):
            yield from read(file, essay_column)
        else:
            yield file


def read_file(file: File, essay_column: str | None) -> list[Item]:
    try:
        kind = identify(file.filename, file.data)
        if tables := _tables(file, kind):
            return list(read_essay_tables(file, tables, essay_column))
        document = extract(file.filename, file.data, kind)
    except Unreadable as error:
        return [file.failure(str(error), picture=isinstance(error, UnreadablePicture))]
    blank = Essay(
        file.name, file.filename, "", file.hint, original=file.data, filename=file.filename
    )
    return [make_essay(blank, document)]


def _tables(file: File, kind: Kind) -> list[Table]:
    """The tables in a file, or none if it is a document."""
    if kind is Kind.XLSX or (
        kind is Kind.TEXT and file.filename.lower().endswith((".csv", ".tsv"))
    ):
        return read_tables(file.filename, file.data)
    if kind is Kind.TEXT and decode(file.data):
        # Excel saves "Unicode Text" as a table in a .txt file.
        with suppress(Unreadable):
            table = read_tables(file.filename, file.data)[0]
            if known_headers(list(table.header)) > 1 and table.rows and not table.unnamed:
                return [table]
    return []
