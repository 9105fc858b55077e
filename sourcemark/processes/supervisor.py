"""Keeps child processes running, and takes them down with it however it ends."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import TracebackType

logger = logging.getLogger(__name__)

_SUPERVISED = "SOURCEMARK_SUPERVISED"
_RESTART_SECONDS = 1.0
_FAREWELL_SECONDS = 4.0


class Supervisor:
    """Runs `sourcemark` subcommands for as long as its `with` block lasts."""

    def __init__(self, commands: Sequence[Sequence[str]]) -> None:
        self._commands = commands
        self._children: list[subprocess.Popen[bytes]] = []
        self._stopping = threading.Event()

    def __enter__(self) -> "Supervisor":
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: self._stopping.set())
        self._children = [self._start(command) for command in self._commands]
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        for child in self._children:
            if child.stdin:
                child.stdin.close()
        deadline = time.monotonic() + _FAREWELL_SECONDS + 1
        for child in self._children:
            with suppress(subprocess.TimeoutExpired):
                child.wait(max(0, deadline - time.monotonic()))
            _kill_with_children(child)

    def keep_alive(self, seconds: float = _RESTART_SECONDS) -> bool:
        """Waits, then restarts any child that has ended. False once asked to stop."""
        time.sleep(seconds)
        if self._stopping.is_set():
            return False
        for index, (command, child) in enumerate(zip(self._commands, self._children, strict=True)):
            if child.poll() is not None:
                level = logging.WARNING if child.returncode else logging.INFO
                logger.log(level, "%s ended (%d); restarting it.", command[0], child.returncode)
                _kill_with_children(child)
                self._children[index] = self._start(command)
        return True

    def run(self) -> None:
        while self.keep_alive():
            pass

    @staticmethod
    def _start(command: Sequence[str]) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            # -P: a folder called "documents" where the user stands must not shadow ours.
            [sys.executable, "-P", "-m", "sourcemark", *command],
            stdin=subprocess.PIPE,
            stdout=sys.stderr,
            env={**os.environ, _SUPERVISED: "1"},
            start_new_session=True,  # Ctrl-C comes here alone, so children print no tracebacks
        )


def _kill_with_children(child: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):  # macOS gives the second for zombies
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()
    child.wait()
    if child.stdin:
        child.stdin.close()


def supervised() -> bool:
    return _SUPERVISED in os.environ


def end_with_supervisor(farewell: Callable[[], None] = lambda: None) -> None:
    """In a child: exit when the supervisor closes our standard input, or is itself killed."""

    def wait(pipe: int) -> None:
        try:
            os.read(pipe, 1)
            threading.Timer(_FAREWELL_SECONDS, os._exit, [0]).start()  # the database may be away
            farewell()
        finally:
            os._exit(0)

    if supervised():
        # On Windows, loading a library such as numpy hangs while a thread waits on standard input.
        pipe = os.dup(0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        threading.Thread(target=wait, args=[pipe], daemon=True).start()
