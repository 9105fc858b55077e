"""The names and figures in a sentence, apart from those that only say where it came from."""

import re

from mlcore.text.numbers import Number, numbers
from mlcore.text.reporting import PLACE
from mlcore.text.terms import is_content, plain

_CITING = re.compile(
    r"\b(?:source|passage|text|article|document|doc|excerpt|reason)s?\.? ?(?:number |#)?"
    r"(?:[0-9]{1,2}|one|two|three|four|five|six|(?-i:[A-H]))\b"
    r"|[(\[](?:[^\W\d][^()\[\]]{0,60}?)?[0-9]{1,4}[)\]]|^[0-9]{1,2}[.)]",
    re.IGNORECASE,
)
# After a word, so that the capital is not there to open a sentence or a quotation.
_NAME = re.compile(r"(?:(?<=\w )|(?<=\w, ))[A-Z][^\W\d_]+")


def without_citations(text: str) -> str:
    """Blank "Source 2", "paragraph 4" and the like. Offsets stay."""
    for pattern in (PLACE, _CITING):
        text = pattern.sub(lambda found: "·" * len(found[0]), text)
    return text


def names(text: str) -> list[str]:
    """Return the capitalised words inside a sentence, unless it is all in capitals."""
    found = [name for name in _NAME.findall(without_citations(text)) if is_content(plain(name))]
    return found if len(found) <= len(text.split()) * 0.6 else []


def figures(text: str) -> list[Number]:
    """Return the numbers but for "one", which is seldom meant as a number."""
    found = numbers(without_citations(text))
    return [number for number in found if text[number.start : number.end].lower() != "one"]


def particulars(text: str) -> list[str]:
    written = (text[number.start : number.end] for number in figures(text))
    return [*names(text), *(one for one in written if one[0].isdigit() and len(one) > 1)]
