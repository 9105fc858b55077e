"""Finds a number that differs from the article's number for the same thing."""

import math
import re
from dataclasses import dataclass

from mlcore.evidence.checking.reports import Report
from mlcore.evidence.particulars import figures
from mlcore.text.terms import is_content, plain_words, stem

_ROUNDING = 0.12  # how far a round figure may lie from the exact one
_MEASURES = {"%", "$", "date", "time"}
_PLURAL = re.compile(r"(?:['’]?s\b)?")
_NEXT_WORD = re.compile(r"\W*\w*")
_YEARS = range(1400, 2101)
_PERCENT = re.compile(r" ?(?:%|pe?re?[ -]?[cs]ent)", re.IGNORECASE)
_MONEY = re.compile(r"[- ]?(?:dollars?|euros?|pounds?|bucks)\b|\$", re.IGNORECASE)
_FLOOR = re.compile(r"(?:over|more than|at least|above|upwards of) \$?$", re.IGNORECASE)
_CEILING = re.compile(r"(?:under|less than|fewer than|below|up to|within) \$?$", re.IGNORECASE)
_SECONDS = {"second": 1, "minut": 60, "hour": 3600, "day": 86400, "week": 604800} | {
    "month": 2.63e6,
    "year": 3.156e7,
    "decad": 3.156e8,
    "centuri": 3.156e9,
}


@dataclass(frozen=True)
class Quantity:
    written: str
    value: float
    units: frozenset[str]  # "%", "$", "date", "time", or the stems of what is counted
    bound: int = 0  # 1 for "over 50" and -1 for "under 50"

    def agrees_with(self, theirs: "Quantity") -> bool:
        if "date" in self.units:
            decade = self.written.endswith("s") or theirs.written.endswith("s")
            return abs(self.value - theirs.value) < (10 if decade else 1)
        if "%" in self.units and self.value == 100 - theirs.value:
            return True
        gap = (theirs.value - self.value) / max(theirs.value, 1e-9)
        rounded = self.value % 5 == 0 or theirs.value % 1 or "time" in self.units
        within_bound = 0 < gap * self.bound < 0.5 or 0 < -gap * theirs.bound < 0.25
        return math.isclose(gap, 0, abs_tol=_ROUNDING if rounded else 1e-6) or within_bound


def wrong_figure(report: Report) -> tuple[int, str] | None:
    """Return the article's sentence and the reason, if the report has a figure that it lacks."""
    nearby = quantities(" ".join(report.around(number) for number in report.candidates))
    values = {one.value for one in quantities(report.around(report.candidates[0]))}
    stated = quantities(report.text)
    for ours in stated:
        # In a list, only the first figure has its unit beside it.
        listed = any(value % 1 and round(value) == ours.value for value in values)
        if ours.value in values or listed or any(_same(ours, other) for other in nearby):
            continue
        # A counted noun says which sentence is meant, as a bare year or percentage does not.
        for number in report.candidates[: 1 if ours.units & _MEASURES else None]:
            for theirs in quantities(report.index.texts[number]):
                if ours.units & theirs.units and not any(
                    one.value == theirs.value or _same(one, theirs) for one in stated
                ):
                    return number, f"The article has “{theirs.written}”, not “{ours.written}”."
    return None


def quantities(text: str) -> list[Quantity]:
    found = []
    for start, end, value in figures(text):
        before, after = text[max(0, start - 20) : start], text[end : end + 40]
        phrase = plain_words(re.sub(r"^ or (?:so|more)\b|^-plus|^ other\b.*|[,.;(].*", "", after))
        following = [stem(word) for word in phrase[:2] if is_content(word)]
        units = set(following)
        if unit := _PERCENT.match(after):
            units, end = {"%"}, end + unit.end()
        elif before.endswith(tuple("$£€")) or _MONEY.match(after):
            units, start = {"$"}, start - before.endswith(tuple("$£€"))
        elif text[start:end].isdigit() and value in _YEARS:
            units, end = {"date"}, end + len(_PLURAL.findall(after)[0])
        elif span := next((word for word in following[:1] if word in _SECONDS), None):
            units, value = {"time"}, value * _SECONDS[span]
            end += len(_NEXT_WORD.findall(after)[0])
        bound = bool(_FLOOR.search(before)) - bool(_CEILING.search(before))
        found.append(Quantity(text[start:end], value, frozenset(units), bound))
    return found


def _same(ours: Quantity, theirs: Quantity) -> bool:
    return bool(ours.units & theirs.units and ours.agrees_with(theirs))
