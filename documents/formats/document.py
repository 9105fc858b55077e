"""What every format's reader returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Document:
    """`margins` holds page headers and footers: no part of the text, but they may name a writer."""

    text: str
    ocr: bool = False
    margins: str = ""
