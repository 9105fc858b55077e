"""A page as it looks, in the one form that browsers and PDFs are given."""

import io
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SIDE = 2000  # in pixels: 170 to the inch on A4, which is enough to read handwriting


@dataclass(frozen=True)
class Picture:
    """An upright JPEG, without the camera's metadata, such as where it was taken."""

    data: bytes = field(repr=False)
    width: int
    height: int

    @classmethod
    def of(cls, image: "Image") -> "Picture":
        page, buffer = image.convert("RGB"), io.BytesIO()
        page.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        page.info.clear()
        page.save(buffer, "JPEG", quality=80)
        return cls(buffer.getvalue(), *page.size)


def turned(data: bytes) -> Picture:
    """One of our own pictures, a quarter turn clockwise."""
    from PIL import Image

    image = Image.open(io.BytesIO(data), formats=["JPEG"])
    return Picture.of(image.transpose(Image.Transpose.ROTATE_270))


def read_picture(data: bytes) -> Picture:
    """A picture in any format that essays may have, or `Unreadable`."""
    from documents.formats.picture import to_show  # so that the web process loads no parser

    return to_show(data)
