"""Words whose ligatures a PDF's font does not name."""

import re
from itertools import product

from documents.lexicon import is_word

_LIGATURES = ("fi", "fl", "ff", "ffi", "ffl", "ti", "tt", "ft", "tf", "tti", "Th")
# The last four are what Calibri's ligatures are mistaken for.
_UNNAMED = "[\ufffd\ue000-\uefffƟƫƞƩ]"
_WORD = re.compile(rf"(?:[A-Za-z]|{_UNNAMED})+")


def with_ligatures_mended(text: str) -> str:
    """Fill each gap that only one ligature makes a word of. Others stay, and are warned of."""
    return _WORD.sub(_mended, text) if re.search(_UNNAMED, text) else text


def _mended(found: re.Match[str]) -> str:
    first, *rest = re.split(_UNNAMED, found[0])
    if not 0 < len(rest) <= 2 or not any([first, *rest]):
        return found[0]
    fillings = product(_LIGATURES if not first else _LIGATURES[:-1], repeat=len(rest))
    spellings = (first + "".join(map(str.__add__, filling, rest)) for filling in fillings)
    words = [word for word in spellings if is_word(word)]
    # Nearly every font has the ligatures with "f", and few have the others.
    likely = [word for word in words if word[len(first)] == "f"] or words
    return likely[0] if len(likely) == 1 else re.sub(_UNNAMED, "\ufffd", found[0])
