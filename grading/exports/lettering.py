"""Any text as reportlab markup, in a font that has its letters."""

import re
from functools import cache
from html import escape
from itertools import groupby
from pathlib import Path

from arabic_reshaper import reshape
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont

FONT = "DejaVuSans"
BOLD = "Helvetica-Bold"  # for our own headings, which are plain English
MISSING = "□"

# Every PDF reader supplies these, so they add nothing to the file. By what each can encode.
_EAST_ASIAN = {
    "gb2312": "STSong-Light",
    "shift_jis": "HeiseiMin-W3",
    "euc_kr": "HYSMyeongJo-Medium",
    "gbk": "STSong-Light",
}
_WORD = "[\u0590-\u06ff\u0750-\u077f\ufb1d-\ufdff\ufe70-\ufefc]+"
_VOWEL_MARK = "[\u0591-\u05bd\u05c1\u05c2\u064b-\u065f]"
_RIGHT_TO_LEFT = re.compile(rf"{_WORD}(?: {_WORD}){{0,7}}")  # no more than fits on a line
_INVISIBLE = re.compile("[\u200c\u200d\ufe00-\ufe0f]")


@cache
def load_fonts() -> frozenset[int]:
    """Registers the fonts, and gives the code points of the main one."""
    font = TTFont(FONT, str(Path(__file__).parent / "fonts" / "DejaVuSans.ttf"))
    pdfmetrics.registerFont(font)
    for name in set(_EAST_ASIAN.values()):
        pdfmetrics.registerFont(UnicodeCIDFont(name))
    return frozenset(font.face.charToGlyph)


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
    if ord(letter) in load_fonts() or letter.isspace():
        return FONT
    able = (font for codec, font in _EAST_ASIAN.items() if letter.encode(codec, "ignore"))
    return next(able, None)


def _as_seen(words: re.Match[str]) -> str:
    """reportlab draws left to right and joins no letters, so this does both for it."""
    # A number keeps its order, and a vowel mark stays after its letter.
    clusters = re.findall(rf"\d+|.{_VOWEL_MARK}*", reshape(words[0]).replace(" ", "\xa0"))
    return "".join(reversed(clusters))
