"""Opening zips a file at a time, within limits. No path in a zip ever reaches the file system."""

import io
import re
import shutil
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from tempfile import SpooledTemporaryFile
from typing import IO

from documents import limits
from documents.cleaning import clean_line
from documents.decoding import EAST_ASIAN, decode
from documents.errors import Unreadable, damage_reported
from documents.formats.detect import LOCKED, PAGES, is_archive
from documents.identity.hints import StudentHint
from documents.identity.lms import hint_from_path, in_order_handed_in, why_skipped
from documents.items import Failure, Skipped
from documents.pictures import Picture

_LITTER = re.compile(
    r"(?:^|/)(?:__MACOSX/.*|\.(?:git|Trashes|Spotlight-V100|fseventsd)/.*|\._[^/]*|~\$[^/]*"
    r"|\.~lock\.[^/]*|~WRL\d+\.tmp|\.DS_Store|\.localized|Thumbs\.db|desktop\.ini|Icon)$",
    re.IGNORECASE,
)
_APPLE_BUNDLE = re.compile(r".*?\.(?:pages|numbers|key)(?=/)", re.IGNORECASE)
_MOST_FROM_ONE_STUDENT = 5
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
# Windows names the files in a zip in its DOS code page, and macOS in UTF-8. Neither says so.
_NAME_ENCODINGS = ("utf-8", "cp850", "cp852", "cp866", "cp1252", *EAST_ASIAN)


@dataclass(frozen=True)
class File:
    """One file of an upload.

    `paths` holds the upload's own name, then the file's path in each zip around it.
    """

    paths: tuple[str, ...]
    data: bytes = field(default=b"", repr=False)
    hint: StudentHint = field(default_factory=StudentHint)

    @property
    def name(self) -> str:
        return " › ".join(self.paths)

    @property
    def filename(self) -> str:
        return self.paths[-1].rpartition("/")[2]

    def failure(self, message: str, pictures: tuple[Picture, ...] = ()) -> Failure:
        return Failure(
            self.name, self.filename, message, self.hint, self.data, self.filename, pictures
        )


@dataclass
class _Allowance:
    """What an upload may still unpack, shared by all the zips inside it."""

    members: int
    size: int

    def spend(self, members: list[zipfile.ZipInfo]) -> None:
        size = sum(m.file_size for m in members if m.file_size <= limits.MAX_UPLOAD_BYTES)
        if len(members) > self.members:
            raise _past_limit(f"holds more than the limit of {limits.MAX_ARCHIVE_MEMBERS:,} files")
        if size > self.size:
            most = limits.megabytes(limits.MAX_UNPACKED_BYTES)
            raise _past_limit(f"unpacks to more than the limit of {most}")
        self.members -= len(members)
        self.size -= size


def unpack(name: str, data: bytes | IO[bytes]) -> Iterator[File | Failure | Skipped]:
    """Every file of an upload, one at a time."""
    allowance = _Allowance(limits.MAX_ARCHIVE_MEMBERS, limits.MAX_UNPACKED_BYTES)
    file = _located((_tidy(name),))
    if _LITTER.search(file.name):
        yield _litter(file)
    elif _APPLE_BUNDLE.match(file.name):
        yield file.failure(PAGES)
    else:
        yield from _unpack(file, io.BytesIO(data) if isinstance(data, bytes) else data, allowance)


def _unpack(
    file: File, stream: IO[bytes], allowance: _Allowance
) -> Iterator[File | Failure | Skipped]:
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    if size <= limits.MAX_FILE_BYTES:
        file = replace(file, data=stream.read())
        stream.seek(0)
    try:
        if not is_archive(stream):
            limits.check_file_size(size)
            yield file
            return
        archive, members = _open(file, stream, size, allowance)
        paths = _paths(members)
    except Unreadable as error:
        yield file.failure(str(error))
        return
    yield from _members(file, archive, members, paths, allowance)


def _members(
    file: File,
    archive: zipfile.ZipFile,
    members: list[zipfile.ZipInfo],
    paths: list[str],
    allowance: _Allowance,
) -> Iterator[File | Failure | Skipped]:
    held = Counter(each for path in paths if not _LITTER.search(path) for each in _folders(path))
    bundles = set()
    for place in in_order_handed_in(paths):
        path = paths[place]
        crowded = sum(held[folder] > _MOST_FROM_ONE_STUDENT for folder in _folders(path))
        above_zip = "/".join(file.paths).count("/")
        inner = _located((*file.paths, path), crowded and above_zip + crowded)
        if _LITTER.search(path):
            yield _litter(inner)
        elif reason := why_skipped(path, paths):
            yield Skipped(inner.name, reason)
        elif bundle := _APPLE_BUNDLE.match(path):
            if bundle[0] not in bundles:
                bundles.add(bundle[0])
                yield _located((*file.paths, bundle[0])).failure(PAGES)
        else:
            with SpooledTemporaryFile(limits.MAX_FILE_BYTES) as copy:
                try:
                    _copy(archive, members[place], path, copy)
                except Unreadable as error:
                    yield inner.failure(str(error))
                else:
                    yield from _unpack(inner, copy, allowance)


def _open(
    file: File, stream: IO[bytes], size: int, allowance: _Allowance
) -> tuple[zipfile.ZipFile, list[zipfile.ZipInfo]]:
    if size > limits.MAX_UPLOAD_BYTES:
        raise _past_limit(
            f"is larger than the limit of {limits.megabytes(limits.MAX_UPLOAD_BYTES)}"
        )
    if len(file.paths) > limits.MAX_ARCHIVE_DEPTH:
        raise _past_limit(f"is nested past the limit of {limits.MAX_ARCHIVE_DEPTH} zips deep")
    archive = zipfile.ZipFile(stream)
    members = [m for m in archive.infolist() if not m.filename.endswith(("/", "\\"))]
    if not members:
        raise Unreadable("The zip is empty. Check that work was handed in, and download it again.")
    allowance.spend(members)
    return archive, members


def _copy(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: str, to: IO[bytes]) -> None:
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable(LOCKED)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python cannot bound the memory that the other methods take.
        raise Unreadable("The zip uses an unusual compression. Unpack it and upload the files.")
    if not path.lower().endswith(".zip") or member.file_size > limits.MAX_UPLOAD_BYTES:
        limits.check_file_size(member.file_size)
    with damage_reported("zip"), archive.open(member) as stream:
        shutil.copyfileobj(stream, to)


def _paths(members: list[zipfile.ZipInfo]) -> list[str]:
    """The members' paths. Those in an unnamed encoding are decoded together, as one sample."""
    unnamed = [m.filename.replace("\n", " ") for m in members if not m.flag_bits & _UTF8_NAME]
    # Python has read them as code page 437, which gives every byte back.
    raw = "\n".join(unnamed).encode("cp437")
    decoded = iter(unnamed if raw.isascii() else decode(raw, _NAME_ENCODINGS).split("\n"))
    return [_tidy(m.filename if m.flag_bits & _UTF8_NAME else next(decoded)) for m in members]


def _tidy(path: str) -> str:
    parts = (clean_line(part) for part in re.split(r"[/\\]", path))
    return "/".join(part for part in parts if part not in ("", ".", "..")) or "unnamed"


def _folders(path: str) -> list[str]:
    """The zip itself, as "", then each folder on the way to a file."""
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(len(parts))]


def _located(paths: tuple[str, ...], class_folders: int = 0) -> File:
    return File(paths, hint=hint_from_path("/".join(paths), class_folders))


def _litter(file: File) -> Skipped:
    return Skipped(file.name, "A system or temporary file, not a piece of work.")


def _past_limit(what: str) -> Unreadable:
    return Unreadable(f"The zip {what}. Unpack it and upload the files in smaller groups.")
