"""Names for downloaded files."""

import re

from documents.cleaning import clean_line

_LONGEST_STEM = 120  # in bytes, which leaves room for a Moodle suffix within a file system's 255


def safe_filename(name: str) -> str:
    """One path part that every system can save, with its ending kept."""
    name = re.sub(r'[<>:"/\\|?*]', "-", clean_line(name)).strip(". ")
    ending = found[0] if (found := re.search(r"\.\w{1,8}$", name)) else ""
    stem = name.removesuffix(ending).encode()[:_LONGEST_STEM].decode(errors="ignore")
    return f"{stem.strip() or 'file'}{ending}"
