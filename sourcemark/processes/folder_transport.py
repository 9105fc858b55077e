"""A Kombu transport that needs no server: a file holds the latest broadcast.

Every message says the same thing, so a worker that misses one loses nothing by reading the next.
Kombu's own filesystem transport lets a half-written message be read, and needs pywin32 on Windows.
"""

import json
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual


class Channel(virtual.Channel):
    supports_fanout = True
    do_restore = False
    _last_read = b""

    @property
    def _file(self) -> Path:
        return Path(self.connection.client.transport_options["folder"]) / "latest"

    def _put_fanout(self, exchange: str, message: Any, routing_key: str, **options: Any) -> None:
        self._file.parent.mkdir(exist_ok=True)
        draft = self._file.with_name(uuid.uuid4().hex)
        try:
            draft.write_text(json.dumps(message), encoding="utf-8")
            draft.replace(self._file)
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        with suppress(OSError, ValueError):  # nothing has been sent yet, or the power failed
            if (latest := self._file.read_bytes()) != self._last_read:
                self._last_read = latest
                return json.loads(latest)
        raise Empty

    def _queue_bind(self, *binding: object) -> None:
        """Does nothing, since every reader of the file gets the message."""


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.1
