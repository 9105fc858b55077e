"""Finds words in quotation marks that the article does not have."""

from rapidfuzz import fuzz

from mlcore.evidence.checking.reports import Report
from mlcore.text.numbers import numbers
from mlcore.text.terms import is_content, plain_words

_FEWEST_WORDS = 5
_ALTERED = 75  # a quotation this like the source is that passage, changed
_INVENTED = 0.3  # of a quotation's content words


def misquoted(report: Report) -> tuple[list[str], float]:
    """Return the words of an altered or invented quotation that its source lacks, and their share.

    Misspellings, omissions and numbers written another way are no misquotation.
    """
    if len(report.quoted) < _FEWEST_WORDS:
        return [], 0
    nearby = " ".join(report.around(number, 2) for number in report.candidates)
    content = [word for word in report.quoted if is_content(word) and not numbers(word)]
    foreign = report.foreign(content, nearby)
    passage = " ".join(plain_words(report.around(report.candidates[0])))
    altered = fuzz.partial_ratio(" ".join(report.quoted), passage) >= _ALTERED
    invented = report.attributed and len(foreign) >= max(2, _INVENTED * len(content))
    if foreign and (altered or (invented and report.similarity >= 0.45)):
        return foreign, len(foreign) / len(content)
    return [], 0
