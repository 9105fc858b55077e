"""A labelled text as a list of words, which can be altered without losing its labels."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mlcore.text import sentences
from mlcore.text.encoded import ERRORS

UNKNOWN = -1
RIGHT = 0
SOME_ERROR = len(ERRORS)  # wrong, in a way that the corpus does not name


@dataclass(frozen=True, slots=True)
class Word:
    text: str  # with the punctuation that touches it
    sentence: int = 0
    paragraph: int = 0
    element: int = UNKNOWN  # among `ELEMENTS`
    error: int = UNKNOWN  # among `ERRORS`, or SOME_ERROR
    padding: bool = False  # added, and not to be scored


def split(text: str, elements: Iterable[tuple[int, int, int]] | None = None) -> list[Word]:
    """Split a text at spaces. `elements` are (label, start, end); what they leave out has none."""
    labels = [UNKNOWN if elements is None else 0] * len(text)
    for label, start, end in elements or ():
        labels[start:end] = [label] * len(labels[start:end])
    words, paragraph, previous = [], 0, 0
    for number, (start, end) in enumerate(sentences(text)):
        paragraph += "\n" in text[previous:start]
        previous = end
        for word in re.compile(r"\S+").finditer(text, start, end):
            words.append(Word(word[0], number, paragraph, labels[sum(word.span()) // 2]))
    return words


def join(words: Sequence[Word]) -> tuple[str, list[int]]:
    """Return the text, and the offset at which each word ends."""
    parts, ends, length = [], [], 0
    for before, word in zip([None, *words], words, strict=False):
        gap = "" if before is None else " " if before.paragraph == word.paragraph else "\n\n"
        parts.append(gap + word.text)
        length += len(parts[-1])
        ends.append(length)
    return "".join(parts), ends
