"""What every format's reader returns."""

from dataclasses import dataclass

from documents.pictures import Picture


@dataclass(frozen=True)
class Document:
    """A file's text, and the `warnings` that say why it should be checked against the file.

    `margins` holds page headers and footers: no part of the text, but they may name a writer.
    `numbered` is the text with the numbers from its margin, as in "[14] ", if it has any.
    """

    text: str
    ocr: bool = False
    margins: str = ""
    warnings: tuple[str, ...] = ()
    numbered: str = ""
    pictures: tuple[Picture, ...] = ()  # of the pages, if the text was read from them
