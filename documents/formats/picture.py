"""Photos, scans and screenshots of typed pages."""

import io
import warnings
from collections.abc import Iterator
from dataclasses import replace

from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from documents import limits
from documents.errors import Unreadable, UnreadablePicture, damage_reported
from documents.formats.document import Document
from documents.formats.page_layout import ocr
from documents.formats.page_layout.reflow import reflow
from documents.pictures import Picture

_FORMATS = ("PNG", "JPEG", "GIF", "TIFF", "WEBP", "BMP", "AVIF", "HEIF")
_NARROWEST_PAGE = 400

register_heif_opener()


def read(*pictures: bytes) -> Document:
    """The text of one picture, or of several that are the pages of one piece of work."""
    images = [_open(data) for data in pictures]
    ocr.check_page_count(sum(map(_page_count, images)))
    scans, shown = [], []
    for page in (page for image in images for page in _pages(image)):
        shown.append(Picture.of(page))
        scans.append(ocr.scan(page))
    typed = sum(scan.characters for scan in scans if scan.typed)
    if typed * 2 <= sum(scan.characters for scan in scans):
        raise UnreadablePicture(ocr.NOT_TYPED, tuple(shown))
    return replace(reflow([scan.page for scan in scans]), pictures=tuple(shown))


def to_show(data: bytes) -> Picture:
    """A picture that is shown and not read. One in our own form already is not compressed again."""
    with damage_reported("picture"):
        try:
            image = _open(data)
        except UnidentifiedImageError:
            raise Unreadable("This is not a picture. Choose a PNG or a JPEG.") from None
        picture = Picture.of(next(_pages(image)))
    plain = image.format == "JPEG" and all(str(name).startswith("jfif") for name in image.info)
    ours = plain and image.mode == "RGB" and image.size == (picture.width, picture.height)
    return replace(picture, data=data) if ours else picture


def could_be_page(data: bytes) -> bool:
    try:
        return _open(data).width >= _NARROWEST_PAGE
    except UnidentifiedImageError:
        return False


def _open(data: bytes) -> Image.Image:
    with warnings.catch_warnings():
        warnings.simplefilter("error", Image.DecompressionBombWarning)
        try:
            return Image.open(io.BytesIO(data), formats=_FORMATS)
        except (Image.DecompressionBombError, Image.DecompressionBombWarning):
            raise _too_large() from None


def _page_count(image: Image.Image) -> int:
    """How many pages a picture has.

    In other formats than TIFF, further frames are animation or thumbnails.
    """
    return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def _pages(image: Image.Image) -> Iterator[Image.Image]:
    for frame in range(_page_count(image)):
        image.seek(frame)
        if image.width * image.height > limits.MAX_PICTURE_PIXELS:
            raise _too_large()
        page = ImageOps.exif_transpose(image)
        if page.mode.startswith("I;16"):
            page = page.convert("I").point(lambda grey: grey / 256).convert("L")
        if page.has_transparency_data:
            paper = Image.new("RGBA", page.size, "white")
            page = Image.alpha_composite(paper, page.convert("RGBA"))
        yield page


def _too_large() -> Unreadable:
    return Unreadable(
        f"The picture is past the limit of {limits.MAX_PICTURE_PIXELS // 1_000_000} megapixels. "
        "Save it at a smaller size and upload that."
    )
