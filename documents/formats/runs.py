"""Text with its looks, and the one policy that turns it into the text that a reader sees."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from documents.cleaning import clean_line
from documents.formats.document import Document
from documents.formats.symbols import in_unicode, lowered, raised

Colour = tuple[int, int, int]

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
_LEAST_POINTS = 4
_LEAST_CONTRAST = 40  # in any one of red, green and blue
_QUOTED_CHARACTERS = 80


@dataclass(frozen=True)
class Style:
    """How text looks. `size` is in points.

    No `colour` means automatic, which always shows. No `background` means that it is not known.
    """

    hidden: bool = False
    struck: bool = False
    raised: bool = False
    lowered: bool = False
    font: str = ""
    size: float = 12
    colour: Colour | None = None
    background: Colour | None = WHITE

    @property
    def unseen(self) -> bool:
        return self.hidden or self.size < _LEAST_POINTS or self.blends_into(self.background)

    def blends_into(self, background: Colour | None) -> bool:
        if not (self.colour and background):
            return False
        pairs = zip(self.colour, background, strict=True)
        return all(abs(one - other) < _LEAST_CONTRAST for one, other in pairs)


class Run(NamedTuple):
    text: str
    style: Style = Style()


PARAGRAPH_END = Run("\n\n")


def hex_colour(value: str | None) -> Colour | None:
    """The colour that RRGGBB, #RRGGBB or AARRGGBB stands for. None for "auto" and the like."""
    if not (found := re.fullmatch(r"#?(?:[\dA-F]{2})?([\dA-F]{6})", value or "", re.IGNORECASE)):
        return None
    red, green, blue = bytes.fromhex(found[1])
    return red, green, blue


def as_seen(runs: Iterable[Run], margins: Iterable[Run] = ()) -> Document:
    """The text that a reader sees, with a warning if some cannot be seen, or perhaps cannot."""
    shown: list[str] = []
    unseen: list[str] = []
    pale: list[str] = []
    for style, alike in groupby((run for run in runs if run.text), key=lambda run: run.style):
        text = "".join(run.text for run in alike)
        if style.struck or style.unseen:
            unseen += [] if style.struck else [text]
            # White letters leave a gap, and words must not join across what is taken out.
            gap = style.blends_into(style.background) or text != text.strip()
            shown.append(" " if gap and not style.hidden else "")
        else:
            pale += [text] if not style.background and style.blends_into(WHITE) else []
            shown.append(_spelt(text, style, shown[-1][-1:] if shown else ""))
    warnings = (
        *_warning(unseen, "Text that cannot be seen (hidden, tiny or white) was left out"),
        *_warning(pale, "White text was kept, though it may not show on the page"),
    )
    document = Document("".join(shown), warnings=warnings)
    return replace(document, margins=as_seen(margins).text) if margins else document


def _spelt(text: str, style: Style, before: str) -> str:
    """Spell a run's signs and raised figures in Unicode.

    Signs get their own characters, so that 58 with a footnote mark is not 581.
    """
    text = in_unicode(text, style.font)
    if style.raised:
        return raised(text)
    # "CO2" stays as a source would spell it.
    return lowered(text) if style.lowered and before.isdigit() else text


def _warning(pieces: list[str], what: str) -> list[str]:
    text = clean_line(" ".join(pieces))
    if not any(map(str.isalnum, text)):
        return []
    quoted = text if len(text) <= _QUOTED_CHARACTERS else f"{text[:_QUOTED_CHARACTERS]}…"
    return [f"{what}: “{quoted}”"]
