"""Holds a request's files in one temporary file. Django's own handlers keep one open for each."""

import io
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any, cast

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler


class SpoolHandler(FileUploadHandler):
    """Writes all files to one spool. A full disk is raised on reading, where a view can say so."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.spool = SpooledTemporaryFile(  # noqa: SIM115 (closed with the last of its parts)
            settings.FILE_UPLOAD_MAX_MEMORY_SIZE, buffering=0, dir=settings.FILE_UPLOAD_TEMP_DIR
        )
        self.error: OSError | None = None
        self.open_parts = 0
        self._end = 0

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self._end += len(raw_data)
        try:
            while raw_data and not self.error:
                raw_data = raw_data[self.spool.write(raw_data) :]
        except OSError as error:
            self.error = error

    def file_complete(self, file_size: int) -> UploadedFile:
        self.open_parts += 1
        part = cast("IO[bytes]", _Part(self, self._end - file_size, file_size))
        return UploadedFile(part, self.file_name, self.content_type, file_size, self.charset)

    def upload_complete(self) -> None:
        if not self.open_parts:
            self.spool.close()


class _Part(io.RawIOBase):
    def __init__(self, handler: SpoolHandler, start: int, size: int) -> None:
        self._handler, self._start, self._size, self._at = handler, start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = max(0, offset + (0, self._at, self._size)[whence])
        return self._at

    def read(self, size: int | None = -1) -> bytes:
        if self._handler.error:
            raise self._handler.error
        left = max(0, self._size - self._at)
        self._handler.spool.seek(self._start + self._at)
        data = self._handler.spool.read(left if size is None or size < 0 else min(size, left))
        self._at += len(data)
        return data

    def close(self) -> None:
        if not self.closed:
            self._handler.open_parts -= 1
            with suppress(OSError):
                self._handler.upload_complete()
        super().close()
