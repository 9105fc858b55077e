"""The process that `documents.sandbox.isolation` reads files in."""

import os
import pickle
import signal
import sys
import threading
from queue import Empty, SimpleQueue
from typing import IO, Any

from documents.errors import Unreadable
from documents.sandbox import pace

# After this long without work the process ends, to give back the memory that OCR took.
IDLE_SECONDS = 120


def serve() -> None:
    """Answer requests from standard input until the parent has gone."""
    # Ctrl-C reaches the whole process group, and it is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    # Whatever a library prints must not be taken for a reply.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # On Windows, loading a library hangs while a thread waits on standard input.
    incoming = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())

    def reply(outcome: str, value: object) -> None:
        pickle.dump((outcome, value), replies)
        replies.flush()

    requests: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=[incoming, requests], daemon=True).start()
    pace.listeners.append(lambda seconds: reply("needs", seconds))
    while True:
        try:
            function, arguments = requests.get(timeout=IDLE_SECONDS)
        except Empty:
            os._exit(0)
        try:
            reply("returned", function(*arguments))
        except Unreadable as error:
            reply("raised", error)


def _listen(incoming: IO[bytes], requests: SimpleQueue[Any]) -> None:
    """The pipe closes when the parent dies, even if a file is being read at the time."""
    try:
        while True:
            requests.put(pickle.load(incoming))
    finally:
        os._exit(0)
