"""Reading in a child process, which is killed when a file takes too long.

It is a plain subprocess because multiprocessing would hand it the whole environment.
Zips are opened by the parent, within size limits, so that losing the child loses one file.
"""

import atexit
import os
import pickle
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import is_dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, TypeVar

from documents import limits
from documents.errors import Unreadable
from documents.formats.archives import File
from documents.items import Item
from documents.pictures import Picture, read_picture
from documents.read import Document, read_document
from documents.sandbox.child import IDLE_SECONDS
from documents.tables.rubrics.contents import read_contents
from documents.tables.rubrics.parts import Contents
from documents.uploads import read_file, read_upload

Result = TypeVar("Result")

_START = "import sys; sys.path.append(sys.argv[1]); import documents.sandbox.child as c; c.serve()"
# What Python and the parsers need to start. No setting of Sourcemark's is among them.
_INHERITED = re.compile(
    r"PATH|HOME|USERPROFILE|SYSTEMROOT|WINDIR|TE?MP|TMPDIR|LANG|LC_\w+|PYTHON\w+|(?:DY)?LD_\w+",
    re.IGNORECASE,
)
_idle: list["_Child"] = []


def read_with_time_limit(
    name: str, data: bytes | IO[bytes], *, essay_column: str | None = None
) -> Iterator[Item]:
    """`read_upload`, with a time limit on each file."""
    return read_upload(name, data, essay_column=essay_column, read=_read_file)


def read_document_with_time_limit(name: str, data: bytes) -> Document:
    """`read_document`, with a time limit."""
    limits.check_file_size(len(data))
    return _call(read_document, name, data)


def read_rubric_with_time_limit(name: str, data: bytes) -> Contents:
    """`read_contents`, with a time limit."""
    limits.check_file_size(len(data))
    return _call(read_contents, name, data)


def read_picture_with_time_limit(data: bytes) -> Picture:
    """`read_picture`, with a time limit."""
    limits.check_file_size(len(data))
    return _call(read_picture, data)


def _read_file(file: File, essay_column: str | None) -> list[Item]:
    try:
        return _call(read_file, file, essay_column)
    except Unreadable as error:
        return [file.failure(str(error))]


def _call(function: Callable[..., Result], *arguments: object) -> Result:
    child = _take_child()
    try:
        outcome, value = child.ask(function, *arguments)
    except BaseException:
        child.stop()
        raise
    _idle.append(child)
    if outcome == "raised":
        raise value
    result: Result = value
    return result


def _take_child() -> "_Child":
    """An idle child or a new one, so that threads never wait for each other's files."""
    with suppress(IndexError):
        while not (child := _idle.pop()).is_ready():
            child.stop()
        return child
    return _Child()


class _Reply(pickle.Unpickler):
    """Builds this package's data and errors only, so that a reply cannot run code in the parent."""

    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("documents."):
            found = super().find_class(module, name)
            if isinstance(found, type) and (is_dataclass(found) or issubclass(found, Unreadable)):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not part of any reply.")


class _Child:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            # -P keeps the working directory, which may hold anything, off the import path.
            [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name)},
        )
        assert self._process.stdin and self._process.stdout
        self._requests = self._process.stdin
        self._asked = time.monotonic()
        self._replies: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        # Windows cannot wait on a pipe with a timeout, but a thread and a queue can.
        threading.Thread(target=self._listen, args=[self._process.stdout], daemon=True).start()

    def is_ready(self) -> bool:
        """Whether it is alive, and not about to end for want of work."""
        return self._process.poll() is None and time.monotonic() - self._asked < IDLE_SECONDS / 2

    def ask(self, function: Callable[..., object], *arguments: object) -> tuple[str, Any]:
        self._asked = time.monotonic()
        # If the child has died, the listener says so.
        with suppress(OSError):
            pickle.dump((function, arguments), self._requests)
            self._requests.flush()
        outcome, seconds = "needs", limits.MAX_FILE_SECONDS
        while outcome == "needs":
            try:
                outcome, seconds = reply = self._replies.get(timeout=seconds)
            except Empty:
                raise Unreadable(
                    f"Reading the file took longer than the limit of {seconds} seconds. "
                    "Save it again as Word (.docx) or plain text and upload that."
                ) from None
        if outcome == "died":
            raise Unreadable(
                "The reader stopped on this file, which may be damaged or need too much memory. "
                "Save it again as Word (.docx) or plain text and upload that."
            )
        return reply

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._requests.close()

    def _listen(self, replies: IO[bytes]) -> None:
        with replies, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._replies.put(_Reply(replies).load())
        self._replies.put(("died", None))


@atexit.register
def _stop_idle_children() -> None:
    while _idle:
        _idle.pop().stop()
