"""Answers a large request on a full disk, where waitress would hang up on its temporary file."""

import logging
from contextlib import suppress

from waitress.buffers import OverflowableBuffer
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error

logger = logging.getLogger(__name__)


class DiskFull(Error):  # type: ignore[misc]
    code, reason = 507, "Insufficient Storage"


class _Buffer(OverflowableBuffer):  # type: ignore[misc]
    """Discards what it cannot write, since a browser reads no reply until it has sent it all."""

    failed = False

    def append(self, data: bytes) -> None:
        try:
            if not self.failed:
                super().append(data)
        except OSError:
            self.failed = True

    def close(self) -> None:
        with suppress(OSError):
            super().close()


class Parser(HTTPRequestParser):  # type: ignore[misc]
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Buffer(self.adj.inbuf_overflow)

    def received(self, data: bytes) -> int:
        consumed: int = super().received(data)
        if self.completed and self.body_rcv is not None and self.body_rcv.buf.failed:
            logger.error("An upload was refused because the temporary folder is full.")
            self.error = DiskFull(
                "Nothing was uploaded: the disk that Sourcemark uses is full. "
                "Tell whoever looks after it, then go back and send the same files again."
            )
        return consumed
