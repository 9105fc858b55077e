"""How much is read. Past a limit a file is refused by name, never cut short."""

from documents.errors import Unreadable

MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 50 * MEGABYTE
MAX_UPLOAD_BYTES = 500 * MEGABYTE
MAX_UNPACKED_BYTES = 1000 * MEGABYTE
MAX_MARKUP_BYTES = 50 * MEGABYTE
MAX_ARCHIVE_MEMBERS = 5_000
MAX_ARCHIVE_DEPTH = 3
MAX_PAGES = 100
MAX_OCR_PAGES = 20
MAX_PICTURE_PIXELS = 80_000_000
MAX_TABLE_ROWS = 20_000
MAX_TABLE_COLUMNS = 1_000
MAX_ESSAY_CHARACTERS = 50_000
MAX_ARTICLE_CHARACTERS = 300_000
MAX_FILE_SECONDS = 60
MAX_OCR_PAGE_SECONDS = 300


def megabytes(size: int) -> str:
    return f"{size // MEGABYTE:,} MB"


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Unreadable(
            f"The file is larger than the limit of {megabytes(MAX_FILE_BYTES)}. "
            "Remove or shrink its pictures, or split it, and upload it again."
        )


def table_too_large() -> Unreadable:
    return Unreadable(
        f"The table is past the limit of {MAX_TABLE_ROWS:,} rows and "
        f"{MAX_TABLE_COLUMNS:,} columns. Split it into smaller files."
    )


def describe() -> list[str]:
    """The limits as sentences for the upload page."""
    return [
        f"A document, picture or table can be up to {megabytes(MAX_FILE_BYTES)}.",
        f"A zip can be up to {megabytes(MAX_UPLOAD_BYTES)}, and hold {MAX_ARCHIVE_MEMBERS:,} files "
        f"that unpack to {megabytes(MAX_UNPACKED_BYTES)}.",
        f"Zips inside zips are opened {MAX_ARCHIVE_DEPTH} levels deep.",
        f"A PDF can have {MAX_PAGES} pages, of which {MAX_OCR_PAGES} can be scans.",
        f"A picture can have {MAX_PICTURE_PIXELS // 1_000_000} megapixels.",
        f"A table can have {MAX_TABLE_ROWS:,} rows and {MAX_TABLE_COLUMNS:,} columns.",
        f"An essay can have {MAX_ESSAY_CHARACTERS:,} characters "
        f"and an article {MAX_ARTICLE_CHARACTERS:,}.",
        f"Reading a file can take {MAX_FILE_SECONDS} seconds, "
        f"and {MAX_OCR_PAGE_SECONDS} for each scanned page.",
    ]
