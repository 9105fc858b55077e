"""The teacher's template: directions that every student's copy still carries."""

import math
import re
from collections import Counter
from collections.abc import Iterable

from documents.cleaning import clean_text
from documents.formats.plain import paragraphs

_MIN_COPIES = 3
_SHARE_OF_COPIES = 0.8
_MIN_WORDS = 4
# What a worksheet may put before the words that the teacher supplied.
_LEAD_IN = r"(?:(?:\d\d?|[a-z])[.)] |(?:directions|instructions|prompt|question \d*|task) ?: )?"
_WORD = re.compile(r"[^\W_]+")


def find_shared_directions(texts: Iterable[str]) -> str:
    """The lines that nearly every copy carries, for the teacher to confirm."""
    # A text handed in twice would otherwise vote for all of its own lines.
    copies = [text.split("\n") for text in dict.fromkeys(texts) if text]
    if len(copies) < _MIN_COPIES:
        return ""
    counts = Counter(words for lines in copies for words in set(map(_words, lines)))
    needed = math.ceil(len(copies) * _SHARE_OF_COPIES)
    shared: dict[tuple[str, ...], str] = {}
    for line in (line for lines in copies for line in lines):
        words = _words(line)
        if words and counts[words] >= needed and not _is_greeting(line):
            shared.setdefault(words, line)
    return "\n".join(shared.values()) if any(len(words) >= _MIN_WORDS for words in shared) else ""


def set_aside(text: str, directions: str) -> tuple[str, str]:
    """Split an essay into the student's own text and the directions found in it.

    Directions count where they open a line, however they were wrapped or punctuated.
    A student who restates the question in a sentence of their own keeps that sentence.
    """
    lines = dict.fromkeys(f"{clean_text(directions)}\n{paragraphs(directions)}".split("\n"))
    patterns = [_pattern(line) for line in sorted(lines, key=len, reverse=True) if _words(line)]
    if not patterns:
        return text, ""
    one = "|".join(patterns)
    found = re.compile(rf"^(?:(?:{one}) ?)+", re.IGNORECASE | re.MULTILINE)
    aside = [match.group().strip() for match in found.finditer(text)]
    return (clean_text(found.sub("", text)), "\n".join(aside)) if aside else (text, "")


def _words(line: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(line.casefold()))


def _is_greeting(line: str) -> bool:
    """Whether a line is a greeting or a sign-off.

    Every letter of a class may open and close alike, in the students' own words.
    """
    return len(line.split()) <= _MIN_WORDS + 1 and line.endswith(",")


def _pattern(line: str) -> str:
    words = _WORD.findall(line)
    marks = r"(?:[^\w\n]|_)*+"
    body = marks + _LEAD_IN + r"[\W_]++".join(map(re.escape, words))
    whole_line = rf"{marks}$"
    if len(words) < _MIN_WORDS and not line.endswith(":"):
        return body + whole_line
    return rf"{body}(?:{whole_line}|[\"”’')]*[.?!:]+[\"”’')]*(?= )|[.?!: ]*_{{3,}})"
