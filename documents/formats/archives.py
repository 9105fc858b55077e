"""Opening zips in memory, within limits. No path in a zip ever reaches the file system."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from documents import limits
from documents.cleaning import clean_line
from documents.errors import Unreadable, damage_reported
from documents.formats.detect import LOCKED, PAGES, Kind, identify
from documents.identity.hints import StudentHint
from documents.identity.lms import hint_from_path, in_order_handed_in, is_working_copy
from documents.items import Failure, Skipped

_LITTER = re.compile(
    r"(?:^|/)(?:__MACOSX/.*|\.(?:git|Trashes|Spotlight-V100|fseventsd)/.*|\._[^/]*|~\$[^/]*"
    r"|\.~lock\.[^/]*|~WRL\d+\.tmp|\.DS_Store|\.localized|Thumbs\.db|desktop\.ini|Icon)$",
    re.IGNORECASE,
)
_APPLE_BUNDLE = re.compile(r".*?\.(?:pages|numbers|key)(?=/)", re.IGNORECASE)
_MOST_FROM_ONE_STUDENT = 5
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


@dataclass(frozen=True)
class File:
    """`paths` holds the upload's own name, then the file's path in each zip around it."""

    paths: tuple[str, ...]
    data: bytes = field(default=b"", repr=False)
    hint: StudentHint = field(default_factory=StudentHint)

    @property
    def name(self) -> str:
        return " › ".join(self.paths)

    @property
    def filename(self) -> str:
        return self.paths[-1].rpartition("/")[2]

    def failure(self, message: str, *, picture: bool = False) -> Failure:
        original = self.data if len(self.data) <= limits.MAX_FILE_BYTES else b""
        return Failure(
            self.name, self.filename, message, self.hint, original, self.filename, picture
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


def unpack(name: str, data: bytes) -> Iterator[File | Failure | Skipped]:
    """Every file of an upload, one at a time."""
    allowance = _Allowance(limits.MAX_ARCHIVE_MEMBERS, limits.MAX_UNPACKED_BYTES)
    file = _located((_tidy(name),))
    if _LITTER.search(file.name):
        yield _litter(file)
    elif _APPLE_BUNDLE.match(file.name):
        yield file.failure(PAGES)
    else:
        yield from _unpack(replace(file, data=data), allowance)


def _unpack(file: File, allowance: _Allowance) -> Iterator[File | Failure | Skipped]:
    try:
        if not file.data.startswith(b"PK") or identify(file.filename, file.data) is not Kind.ZIP:
            limits.check_file_size(len(file.data))
            yield file
            return
        archive, members = _open(file, allowance)
    except Unreadable as error:
        yield file.failure(str(error))
        return
    yield from _members(file, archive, members, allowance)


def _members(
    file: File, archive: zipfile.ZipFile, members: list[zipfile.ZipInfo], allowance: _Allowance
) -> Iterator[File | Failure | Skipped]:
    paths = [_path(member) for member in members]
    held = Counter(each for path in paths if not _LITTER.search(path) for each in _folders(path))
    bundles = set()
    for place in in_order_handed_in(paths):
        path = paths[place]
        crowded = sum(held[folder] > _MOST_FROM_ONE_STUDENT for folder in _folders(path))
        above_zip = "/".join(file.paths).count("/")
        inner = _located((*file.paths, path), crowded and above_zip + crowded)
        if _LITTER.search(path):
            yield _litter(inner)
        elif is_working_copy(path, paths):
            yield Skipped(inner.name, "A Teams working copy. The submitted file is read instead.")
        elif bundle := _APPLE_BUNDLE.match(path):
            if bundle[0] not in bundles:
                bundles.add(bundle[0])
                yield _located((*file.paths, bundle[0])).failure(PAGES)
        else:
            try:
                inner = replace(inner, data=_read(archive, members[place], path))
            except Unreadable as error:
                yield inner.failure(str(error))
            else:
                yield from _unpack(inner, allowance)


def _open(file: File, allowance: _Allowance) -> tuple[zipfile.ZipFile, list[zipfile.ZipInfo]]:
    if len(file.data) > limits.MAX_UPLOAD_BYTES:
        raise _past_limit(
            f"is larger than the limit of {limits.megabytes(limits.MAX_UPLOAD_BYTES)}"
        )
    if len(file.paths) > limits.MAX_ARCHIVE_DEPTH:
        raise _past_limit(f"is nested past the limit of {limits.MAX_ARCHIVE_DEPTH} zips deep")
    archive = zipfile.ZipFile(io.BytesIO(file.data))
    members = [m for m in archive.infolist() if not m.filename.endswith(("/", "\\"))]
    if not members:
        raise Unreadable("The zip is empty. Check that work was handed in, and download it again.")
    allowance.spend(members)
    return archive, members


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: str) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable(LOCKED)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python cannot bound the memory that the other methods take.
        raise Unreadable("The zip uses an unusual compression. Unpack it and upload the files.")
    if not path.lower().endswith(".zip") or member.file_size > limits.MAX_UPLOAD_BYTES:
        limits.check_file_size(member.file_size)
    with damage_reported("zip"), archive.open(member) as stream:
        return stream.read(member.file_size)


def _path(member: zipfile.ZipInfo) -> str:
    path = member.filename
    if not member.flag_bits & _UTF8_NAME:
        # macOS and Linux write UTF-8 names without saying so.
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return _tidy(path)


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
