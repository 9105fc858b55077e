"""A prompt's pictures. Each is stored when it is chosen, and named from then on by a random key."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

from accounts.errors import Refused
from accounts.models import User
from assignments.access import versions_shown_to
from assignments.files import read_file, store_file
from assignments.models import PromptPicture, PromptVersion, StoredFile
from assignments.wording import checked_line
from documents.errors import Unreadable
from documents.sandbox.isolation import read_picture_with_time_limit

MAX_PICTURES = 12


@dataclass(frozen=True)
class PictureSpec:
    """Either the `key` of a picture that is stored, or the `data` of a new one."""

    description: str
    key: UUID | None = None
    data: bytes = field(default=b"", repr=False)


def keep_picture(data: bytes, by: User) -> UUID:
    """Stores a picture. One that no prompt takes up is deleted with the other unused files."""
    try:
        picture = read_picture_with_time_limit(data)
    except Unreadable as error:
        raise Refused(str(error)) from error
    return store_file(name=_file_name(by), data=picture.data).key


def _file_name(uploader: User) -> str:
    return f"prompt-picture-{uploader.pk}.jpg"


def picture_file(key: UUID, user: User) -> StoredFile | None:
    """A picture of a prompt that the user may see, or one that they have uploaded."""
    if shown := PromptPicture.objects.filter(key=key, version__in=versions_shown_to(user)).first():
        return shown.file
    return StoredFile.objects.filter(key=key, name=_file_name(user)).first()


def checked_pictures(pictures: Sequence[PictureSpec]) -> tuple[PictureSpec, ...]:
    if len(pictures) > MAX_PICTURES:
        raise Refused(f"A prompt can have at most {MAX_PICTURES} pictures.")
    return tuple(
        PictureSpec(checked_line(p.description, f"Picture {n}’s description", 1000), p.key, p.data)
        for n, p in enumerate(pictures, 1)
    )


def add_pictures(version: PromptVersion, pictures: Sequence[PictureSpec], by: User) -> None:
    for position, picture in enumerate(pictures):
        key = keep_picture(picture.data, by) if picture.data else picture.key
        if not key or not (file := picture_file(key, by)):
            raise Refused(f"Picture {position + 1} is no longer here. Remove it, and add it again.")
        version.pictures.create(
            position=position, file=file, key=key, description=picture.description
        )


def picture_data(picture: PictureSpec) -> bytes:
    stored = picture.key and PromptPicture.objects.filter(key=picture.key).first()
    return read_file(stored.file) if stored and not picture.data else picture.data
