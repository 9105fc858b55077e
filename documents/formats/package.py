"""The zip of XML parts that Word, Excel and OpenDocument files are."""

import io
import zipfile
from typing import IO
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from documents import limits
from documents.errors import Unreadable


class Package:
    def __init__(self, data: bytes | IO[bytes]) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data) if isinstance(data, bytes) else data)
        self._parts = {part.filename.replace("\\", "/"): part for part in self._zip.infolist()}
        self.names = list(self._parts)

    def check_markup_size(self) -> None:
        parts = [part for name, part in self._parts.items() if name.endswith((".xml", ".rels"))]
        _check_size(sum(part.file_size for part in parts))

    def read(self, name: str) -> bytes:
        part = self._parts[name]
        _check_size(part.file_size)
        with self._zip.open(part) as stream:
            return stream.read(part.file_size)

    def xml(self, name: str) -> Element:
        """A part, empty if it is missing, with namespaces taken off its tags and attributes.

        Without them the strict and the transitional flavour of a format read alike.
        """
        if name not in self._parts:
            return Element("missing")
        root: Element = fromstring(self.read(name))
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
        return root


def _check_size(size: int) -> None:
    if size > limits.MAX_MARKUP_BYTES:
        most = limits.megabytes(limits.MAX_MARKUP_BYTES)
        raise Unreadable(
            f"The file unpacks to more than the limit of {most}. "
            "Copy its text into a new file and upload that."
        )
