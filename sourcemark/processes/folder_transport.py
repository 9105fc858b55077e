"""A Kombu transport that needs no server: one file for each message.

Kombu's own filesystem transport lets a worker read a message or a binding that is still being
written, and needs pywin32 on Windows. Here a rename makes every step whole.
"""

import json
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual


class Channel(virtual.Channel):
    @property
    def folder(self) -> Path:
        return Path(self.connection.client.transport_options["folder"])

    def _messages(self, queue: str) -> list[Path]:
        return sorted(self.folder.glob(f"*.{queue}"))

    def _put(self, queue: str, message: Any, **options: Any) -> None:
        self.folder.mkdir(exist_ok=True)
        draft = self.folder / f"{time.time_ns()}-{uuid.uuid4()}"
        draft.write_text(json.dumps(message), encoding="utf-8")
        draft.rename(f"{draft}.{queue}")

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in self._messages(queue):
            taken = path.with_suffix("")
            try:
                path.rename(taken)
                text = taken.read_text(encoding="utf-8")
                taken.unlink()
                return json.loads(text)
            except (OSError, ValueError):  # another worker was first, or the power failed
                continue
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._messages(queue))

    def _purge(self, queue: str) -> int:
        messages = self._messages(queue)
        for path in messages:
            path.unlink(missing_ok=True)
        return len(messages)


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.1
