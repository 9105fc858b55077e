"""Finds the numbers in a text, whether in figures or in words."""

import re
from typing import NamedTuple

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_MISSPELT = {"fourty": 40, "ninty": 90}
_MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_TIMES = {"twice": 2, "thrice": 3}

_FIGURES = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,4}(?![0-9])|[0-9]{1,15}(?![0-9]))(?:\.[0-9]{1,9})?"
_UNDER_100 = (
    rf"(?:(?:{'|'.join([*_TENS.split(), *_MISSPELT])})(?:[- ](?:{'|'.join(_SMALL.split()[1:10])}))?"
    rf"|{'|'.join(_SMALL.split())})\b"
)
_MULTIPLE = rf"(?:[- ](?:{'|'.join(_MULTIPLES)})\b)"
# For use inside other patterns, which must ignore case.
NUMBER = (
    rf"(?<![^\W_])(?a:(?:{_FIGURES}|{_UNDER_100}|half a|a){_MULTIPLE}{{1,2}}"
    rf"(?:(?<=hundred) (?:and )?{_UNDER_100})?|{_FIGURES}|{_UNDER_100}|twice\b|thrice\b)"
)
_NUMBER = re.compile(NUMBER, re.IGNORECASE)


class Number(NamedTuple):
    start: int
    end: int
    value: float


def numbers(text: str) -> list[Number]:
    return [Number(*found.span(), value_of(found[0])) for found in _NUMBER.finditer(text)]


def value_of(number: str) -> float:
    """Return the value of what `NUMBER` matched, such as "4,000" or "half a million"."""
    value = 0.0
    for word in re.split(r"[- ]", number.casefold()):
        if word in _MULTIPLES:
            value = (value or 1) * _MULTIPLES[word]
        elif word[0].isdigit():
            value = float(word.replace(",", ""))
        else:
            value += (_VALUES | _MISSPELT | _TIMES | {"half": 0.5}).get(word, 0)
    return value
