"""Plain text, whose paragraphs may be lines, or blocks of lines wrapped at a fixed width."""

import re
from itertools import pairwise

from documents.cleaning import clean_text

_WRAP_WIDTHS = range(40, 133)
ENDS_SENTENCE = re.compile(r"[.!?:…][\"”’')\]]*$")
# What follows the hyphen of "short- and long-term".
AFTER_SUSPENDED_HYPHEN = re.compile(r"(?:and|or|nor|to|but|versus|vs\.?|and/or|&)(?:\s|$)")
LIST_ITEM = re.compile(r"(?:[-*•●○▪◦‣\uf0b7]|\(?(?:\d{1,2}|[a-z])[.)])\s")


def paragraphs(text: str) -> str:
    """Clean text with a blank line between paragraphs, and no line breaks that only wrapped."""
    text = clean_text(text)
    lines = text.split("\n")
    if width := _wrap_width(lines):
        text = lines[0] + "".join(
            _separator(line, following, width) + following for line, following in pairwise(lines)
        )
    return text if "\n\n" in text else text.replace("\n", "\n\n")


def _wrap_width(lines: list[str]) -> int:
    """The width that the text was wrapped at, or 0: wrapping breaks lines in mid-sentence."""
    width = max((len(line) for line in lines if " " in line), default=0)
    if width not in _WRAP_WIDTHS:
        return 0
    full = [line for line, following in pairwise(lines) if _is_full(line, following, width)]
    broken = sum(not ENDS_SENTENCE.search(line) for line in full)
    return width if broken * 2 > len(full) else 0


def _is_full(line: str, following: str, width: int) -> bool:
    if not line or not following or LIST_ITEM.match(following):
        return False
    return len(line) + 1 + len(following.split()[0]) > width * 0.9


def _separator(line: str, following: str, width: int) -> str:
    if not _is_full(line, following, width):
        return "\n"
    joined = re.search(r"\w-$", line) and not AFTER_SUSPENDED_HYPHEN.match(following)
    return "" if joined else " "
