"""Which language marks a student sees: a few, grouped by kind, the most repeated first."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import chain, islice, zip_longest

from grading.feedback.annotations import LANGUAGE, Annotation
from mlcore.findings import Findings, Slip
from mlcore.text import Span

FEW = 6
NAMES: dict[str, str] = {
    Slip.SPELLING: "Spelling",
    Slip.PUNCTUATION: "Punctuation",
    Slip.CAPITALS: "Capitals",
    Slip.GRAMMAR: "Grammar",
    Slip.OTHER_LANGUAGE: "Not English",
}
_CONTEXT = 40  # characters
_WORDS_BEFORE = re.compile(r"(?<!\S)(?:\S+ ){0,2}\S*\Z")
_REST_OF_WORD = re.compile(r"\w*(?: \w+)?")
_WORTH_A_STEP = 3  # marks of one kind
_STEPS = {
    Slip.SPELLING: "Check your spelling.",
    Slip.PUNCTUATION: "Check your punctuation.",
    Slip.CAPITALS: "Check your capital letters.",
    Slip.GRAMMAR: "Read your sentences aloud, and check their grammar.",
    Slip.OTHER_LANGUAGE: "Try to write all of it in English.",
}


class Showing(StrEnum):
    CORRECTIONS = "corrections"
    HINTS = "hints"  # the student finds the correction
    OFF = "off"


def found_marks(findings: Findings) -> Iterator[Annotation]:
    for mark in findings.language:
        quote = mark.correction or ""
        yield Annotation(LANGUAGE, mark.start, mark.end, mark.message, mark.kind, quote=quote)


def for_student(
    marks: Sequence[Annotation], text: str, showing: Showing, *, every: bool = False
) -> list[Annotation]:
    """One mark stands for all those of the same slip, and the kinds take turns for a place."""
    kinds = grouped(marks, text)
    if every:
        chosen = [mark for slips in kinds for slip in slips for mark in slip]
    else:
        turns = filter(None, chain.from_iterable(zip_longest(*kinds)))
        picked = [slip[0] for slip in islice(turns, FEW)]
        chosen = [_counted(slip) for slips in kinds for slip in slips if slip[0] in picked]
    return [replace(mark, quote="") for mark in chosen] if showing is Showing.HINTS else chosen


def grouped(marks: Sequence[Annotation], text: str) -> list[list[list[Annotation]]]:
    """By kind, then by slip, each with the commonest first."""
    kinds: dict[str, dict[tuple[str, str], list[Annotation]]] = defaultdict(dict)
    for mark in marks:
        # A missing capital is one slip whatever the word. A misspelt word is a slip of its own.
        by_word = mark.code in (Slip.SPELLING, Slip.GRAMMAR)
        slip = mark.text, text[mark.start : mark.end].lower() if by_word else ""
        kinds[mark.code].setdefault(slip, []).append(mark)
    ordered = (
        sorted(slips.values(), key=lambda slip: (-len(slip), not slip[0].quote))
        for slips in kinds.values()
    )
    return sorted(ordered, key=lambda slips: -sum(map(len, slips)))


def commonest_slip(marks: Sequence[Annotation], text: str) -> tuple[Annotation, str, Span] | None:
    """An early mark of the commonest kind, what to check, and the words to find it by."""
    # A doubt about grammar with no correction would leave the student guessing.
    plain = [mark for mark in marks if mark.quote or mark.code != Slip.GRAMMAR]
    slips = next(iter(grouped(plain, text)), [])
    if sum(map(len, slips)) < _WORTH_A_STEP:
        return None
    # A word that has no correction may only be missing from the dictionary.
    first = next((slip[0] for slip in slips[:2] if slip[0].quote), slips[0][0])
    return first, _STEPS[Slip(first.code)], _around(first, text)


def misspelt(marks: Sequence[Annotation], text: str) -> list[str]:
    """The misspelt words that have a sure correction, the most repeated first."""
    sure = [mark for mark in marks if mark.code == Slip.SPELLING and mark.quote]
    return [text[slip[0].start : slip[0].end] for slips in grouped(sure, text) for slip in slips]


def _counted(slip: list[Annotation]) -> Annotation:
    times = {1: "", 2: " I found this twice."}.get(len(slip), f" I found this {len(slip)} times.")
    return replace(slip[0], text=slip[0].text + times)


def _around(mark: Annotation, text: str) -> Span:
    """Its words, with those before it unless it is a misspelling, which is easy to find."""
    start, end = mark.start or 0, mark.end or 0
    if mark.code == Slip.SPELLING:
        return Span(start, end)
    before = _WORDS_BEFORE.search(text, max(0, start - _CONTEXT), start)
    after = _REST_OF_WORD.match(text, end)
    return Span(before.start() if before else start, after.end() if after else end)
