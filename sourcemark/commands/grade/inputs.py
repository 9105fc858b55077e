"""The files named on the command line, read as the upload page would read them."""

import io
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

from accounts.errors import Refused
from documents.cleaning import clean_text
from documents.decoding import decode
from documents.errors import Unreadable
from documents.formats.detect import Kind, identify
from documents.items import ColumnQuestion, Essay, Failure, Skipped
from documents.limits import MAX_UPLOAD_BYTES, megabytes
from documents.packets import PacketSource, split_packet
from documents.read import Document
from documents.sandbox.isolation import read_document_with_time_limit, read_with_time_limit
from mlcore.sources import with_sources
from mlcore.task import Requirement, Scale, Task

_BULLET = re.compile(r"^(?:[-*•]|\d{1,2}[.)])\s+")


def tell(message: str, *, passing: bool = False) -> None:
    """Prints to standard error. A `passing` message is for a terminal, and the next replaces it."""
    if not passing or sys.stderr.isatty():
        print(message, end="\r" if passing else "\n", file=sys.stderr)


def read_task(prompt: Path, articles: Sequence[Path], requirements: Path | None) -> Task:
    sources = [source for article in articles for source in _read_sources(article)]
    task = Task(
        _read_document(prompt).text,
        tuple(source.text for source in sources),
        tuple(Requirement(line) for line in _read_lines(requirements)) if requirements else (),
    )
    return with_sources(task, [source.title for source in sources])


def _read_sources(path: Path) -> tuple[PacketSource, ...]:
    document = _read_document(path)
    packet = split_packet(document.numbered or document.text)
    if len(packet.sources) > 1:
        titles = "; ".join(source.title or "(untitled)" for source in packet.sources)
        tell(f"{path} holds {len(packet.sources)} sources: {titles}.")
    if aside := [line for line in f"{packet.set_aside}\n{packet.task}".split("\n") if line]:
        tell(f"Lines of {path} set aside as credits, a cover or the task: {len(aside)}.")
    return packet.sources


def read_scored(path: Path | None, scale: Scale, column: str | None) -> list[tuple[str, float]]:
    if path is None:
        return []
    scored = []
    for item in read_essays([path], column):
        if isinstance(item, Failure):
            tell(f"{item.name} is not learnt from. {item.message}")
        elif item.score is None:
            tell(f"{item.name} is not learnt from. It has no score.")
        elif item.out_of not in (None, scale.maximum):
            raise Refused(
                f"{item.name}: the score is out of {item.out_of:g}, and the scale is {scale}. "
                "Correct it, or change --scale."
            )
        elif scale.holds(item.score):
            scored.append((item.text, item.score))
        else:
            raise Refused(
                f"{item.name}: the score {item.score:g} is not on the scale {scale} "
                f"in steps of {scale.step:g}. Correct it, or change --scale."
            )
    if not scored:
        raise Refused(f"{path} has no scored essays. It needs an essay and a score column.")
    if len({score for _, score in scored}) == 1:
        tell("The scored essays all have the same score, which teaches little. Add different ones.")
    return scored


def read_essays(paths: Sequence[Path], column: str | None) -> Iterator[Essay | Failure]:
    for path in paths:
        files = sorted(f for f in path.rglob("*") if f.is_file()) if path.is_dir() else [path]
        if not files:
            yield Failure(str(path), path.name, "The folder is empty.")
        for file in files:
            # Some LMSs put the student's name in a folder's.
            name = Path(path.resolve().name, file.relative_to(path)) if file != path else file.name
            yield from _read_file(file, Path(name).as_posix(), column)


def _read_file(path: Path, name: str, column: str | None) -> Iterator[Essay | Failure]:
    name = name.encode(errors="replace").decode()  # a file name need not be valid Unicode
    try:
        with _opened(path) as data:
            yield from _essays(name, data, column)
    except Unreadable as error:
        yield Failure(name, Path(name).name, str(error))


def _essays(name: str, data: IO[bytes], column: str | None) -> Iterator[Essay | Failure]:
    for item in read_with_time_limit(name, data, essay_column=column):
        if isinstance(item, Skipped):
            tell(f"Skipped {item.name}: {item.reason}")
        elif isinstance(item, ColumnQuestion):
            message = "It is unclear which column holds the essays. Name it with --essay-column"
            yield Failure(item.name, item.filename, f"{message}: {', '.join(item.columns)}.")
        else:
            yield replace(item, original=b"")


def read_bytes(path: Path) -> bytes:
    with _opened(path) as file:
        return file.read()


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        if path.stat().st_size > MAX_UPLOAD_BYTES:
            raise Unreadable(f"The file is larger than the limit of {megabytes(MAX_UPLOAD_BYTES)}.")
        with path.open("rb") as file:
            yield file if file.seekable() else io.BytesIO(file.read())  # a pipe
    except OSError as error:
        raise Unreadable(f"The file cannot be opened: {error.strerror}.") from error


def _read_document(path: Path) -> Document:
    try:
        document = read_document_with_time_limit(path.name, read_bytes(path))
    except Unreadable as error:
        raise Refused(f"{path}: {error}") from error
    if document.ocr:
        tell(f"{path} was read from pictures, so some words may be wrong.")
    for warning in document.warnings:
        tell(f"{path}: {warning}")
    return document


def _read_lines(path: Path) -> list[str]:
    text, data = _read_document(path).text, read_bytes(path)
    # In an essay, long lines without full stops are joined up as wrapped. Here each is its own.
    if identify(path.name, data) in (Kind.TEXT, Kind.MARKDOWN):
        text = re.sub(r"^#+ .*", "", clean_text(decode(data)), flags=re.MULTILINE)
    return [_BULLET.sub("", line) for line in text.split("\n") if any(map(str.isalnum, line))]
