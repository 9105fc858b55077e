"""What becomes of each file, or table row, of an upload. `name` is what the report shows."""

from dataclasses import dataclass, field

from documents.identity.hints import StudentHint
from documents.pictures import Picture


@dataclass(frozen=True)
class Essay:
    """One piece of writing. A table row has no `original`.

    `heading` holds the name and date lines set aside, `out_of` the maximum that a table gave
    with `score`, and `warnings` the reasons to check the text against the file.
    """

    name: str
    id: str
    text: str
    hint: StudentHint = field(default_factory=StudentHint)
    heading: str = ""
    score: float | None = None
    ocr: bool = False
    original: bytes = field(default=b"", repr=False)
    filename: str = ""
    out_of: float | None = None
    warnings: tuple[str, ...] = ()
    pictures: tuple[Picture, ...] = ()  # of its pages, if it was read by OCR


@dataclass(frozen=True)
class Failure:
    """A file or row that gave no text.

    With `pictures` of its pages, the teacher can still mark it.
    """

    name: str
    id: str
    message: str
    hint: StudentHint = field(default_factory=StudentHint)
    original: bytes = field(default=b"", repr=False)
    filename: str = ""
    pictures: tuple[Picture, ...] = ()


@dataclass(frozen=True)
class Skipped:
    """Something that was never meant as an essay."""

    name: str
    reason: str


@dataclass(frozen=True)
class ColumnQuestion:
    """A table to read again with one of `columns` as `essay_column`. `preview` holds rows."""

    name: str
    columns: tuple[str, ...]
    preview: tuple[tuple[str, ...], ...]
    original: bytes = field(default=b"", repr=False)
    filename: str = ""


Item = Essay | Failure | Skipped | ColumnQuestion
