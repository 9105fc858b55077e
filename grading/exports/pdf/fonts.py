"""Any text as reportlab markup, in a font that has its letters."""

import re
from functools import cache
from html import escape
from itertools import groupby
from pathlib import Path
from unicodedata import east_asian_width

from arabic_reshaper import reshape
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont

_OWN_FONT = Path(__file__).parent / "typefaces" / "DejaVuSans.ttf"

FONT = _OWN_FONT.stem
BOLD = "Helvetica-Bold"  # for our own headings, which are plain English
MISSING = "□"

# Chinese, Japanese and Korean fonts are too large to ship, so the computer's own are embedded.
_EAST_ASIAN_FONTS = (
    "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc",
    "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf",
    "/System/Library/Fonts/Supplemental/Arial Unicode.ttf",
    "C:/Windows/Fonts/msyh.ttc",
    "C:/Windows/Fonts/malgun.ttf",
)
_WORD = "[\u0590-\u06ff\u0750-\u077f\ufb1d-\ufdff\ufe70-\ufefc]+"
_VOWEL_MARK = "[\u0591-\u05bd\u05c1\u05c2\u064b-\u065f]"
_RIGHT_TO_LEFT = re.compile(rf"{_WORD}(?: {_WORD}){{0,7}}")  # no more than fits on a line
_INVISIBLE = re.compile("[\u200c\u200d\ufe00-\ufe0f]")


def load_font() -> None:
    _letters(_OWN_FONT)


def markup(text: str) -> str:
    text = _RIGHT_TO_LEFT.sub(_as_seen, _INVISIBLE.sub("", text))
    parts = []
    for font, letters in groupby(text, _font_of):
        run = escape("".join(letter if font else MISSING for letter in letters), quote=False)
        parts.append(run if font in (FONT, None) else f'<font name="{font}">{run}</font>')
    return "".join(parts).replace("\n", "<br/>")


def printable(text: str) -> bool:
    return all(map(_font_of, set(_INVISIBLE.sub("", text))))


@cache
def _font_of(letter: str) -> str | None:
    if letter.isspace() or ord(letter) in _letters(_OWN_FONT):
        return FONT
    # Other scripts need shaping, and would come out misspelt from any font.
    paths = map(Path, _EAST_ASIAN_FONTS if east_asian_width(letter) in "WF" else ())
    return next((path.stem for path in paths if ord(letter) in _letters(path)), None)


@cache
def _letters(path: Path) -> frozenset[int]:
    """Registers a font under its file's stem, and gives its code points, if it is there."""
    try:
        font = TTFont(path.stem, str(path))
    except TTFError:
        return frozenset()
    pdfmetrics.registerFont(font)
    return frozenset(font.face.charToGlyph)


def _as_seen(words: re.Match[str]) -> str:
    """reportlab draws left to right and joins no letters, so this does both for it."""
    # A number keeps its order, and a vowel mark stays after its letter.
    clusters = re.findall(rf"\d+|.{_VOWEL_MARK}*", reshape(words[0]).replace(" ", "\xa0"))
    return "".join(reversed(clusters))
