"""The CSS properties that bear on what a reader sees. OpenDocument borrows their values."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from PIL import ImageColor

from documents.formats.runs import Colour, Style

_LENGTH = re.compile(r"(?<![\w.])(-?\d*\.?\d+)(pt|px|in|cm|mm|r?em|%|(?![\w.]))")
_POINTS = {"pt": 1, "px": 0.75, "": 0.75, "in": 72, "cm": 28.3, "mm": 2.83, "rem": 12}
_COLOUR = re.compile(r"#\w+|(?:rgb|hsl)a?\([^)]*\)|[a-z]+")
_CLEAR = re.compile(r"transparent|#(?:\w{3}0|\w{6}0\w)|\w+\((?:[^,/]*,){3} *0?\.?0\d*\)")
_OFF_THE_PAGE = -700  # points


def points(length: str, inherited: float) -> float | None:
    """A length in points. `inherited` is the size that a percentage or an em is of."""
    if not (found := _LENGTH.search(length)):
        return None
    return float(found[1]) * (_POINTS | {"em": inherited, "%": inherited / 100})[found[2]]


def styled(style: Style, rules: Mapping[str, str]) -> Style:
    """An element's style, from its parent's and from its own declarations in lower case."""
    for name, value in rules.items():
        match name:
            case "background" | "background-color" | "background-image":
                pictured = "url(" in value or "gradient(" in value
                behind = None if pictured else _colour(value) or style.background
                style = replace(style, background=behind)
            case "color":
                style = replace(style, colour=_colour(value) or style.colour)
            case "font-size" if (size := points(value, style.size)) is not None:
                style = replace(style, size=size)
            case "font-family":
                style = replace(style, font=value.partition(",")[0].strip("'\" "))
            case "text-decoration" | "text-decoration-line" if "line-through" in value:
                style = replace(style, struck=True)
            case "vertical-align" if value in ("super", "sub"):
                style = replace(style, raised=value == "super", lowered=value == "sub")
            case "top" if rules.get("position") == "relative" and value.startswith("-"):
                style = replace(style, raised=True)
    return replace(style, hidden=True) if _hides(rules) else style


def _hides(rules: Mapping[str, str]) -> bool:
    def length(name: str, otherwise: float) -> float:
        found = points(rules.get(name, ""), 12)
        return otherwise if found is None else found

    sizes = (length(name, 99) for name in ("height", "max-height", "width", "max-width"))
    offsets = (length(name, 0) for name in ("left", "top", "text-indent", "margin-left"))
    return (
        rules.get("display") == "none"
        or rules.get("visibility") in ("hidden", "collapse")
        or rules.get("mso-hide") == "all"
        or bool(re.fullmatch(r"0?\.0\d*|0%?", rules.get("opacity", "")))
        or bool(_CLEAR.fullmatch(rules.get("color", "")))
        or (rules.get("overflow") == "hidden" and min(sizes) <= 1)
        or min(offsets) < _OFF_THE_PAGE
    )


def _colour(value: str) -> Colour | None:
    for word in _COLOUR.findall(value):
        # Pillow reads no opacity, and only commas between the numbers.
        numbers = re.findall(r"[\d.]+%?", word)[:3]
        plain = f"{word[:3]}({','.join(numbers)})" if "(" in word else word
        if not _CLEAR.fullmatch(word):
            with suppress(ValueError):
                red, green, blue, *_ = ImageColor.getrgb(plain)
                return red, green, blue
    return None
