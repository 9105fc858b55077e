"""Counts of an essay that mean the same on any article. Only counted sentences are measured."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mlcore.text.comparison import ComparedSentence, Comparison
from mlcore.text.encoded import ELEMENTS, ERRORS, Vectors

FAULT_MEASURES = tuple(f"fault.{kind}" for kind in ERRORS)
PART_MEASURES = (*(f"part.{kind}" for kind in ELEMENTS), *(f"peak.{kind}" for kind in ELEMENTS))

# Grouped by what a teacher would say that they show.
GROUPS = {
    "length": ("words", "letters", "sentences", "distinct_words", "terms", "own_terms"),
    "wording": ("long_words", "commas", "connectives", "sentence_length", "variety"),
    "accuracy": ("misspelt", "small_starts", *FAULT_MEASURES),
    "article": ("details", "rare_details", "overlapping", "quoted", "prompt_terms"),
    "borrowing": ("taken", "restated"),
    "paragraphs": ("paragraphs",),
    "argument": PART_MEASURES,
}
MEASURES = tuple(name for names in GROUPS.values() for name in names)
_CONNECTIVES = frozenset(
    """also although another because but conclusion even example finally first furthermore however
    instance lastly means meaning overall second shows showing since so therefore though thus which
    while why""".split()  # noqa: SIM905
)


def measure(essay: Comparison, sentences: Sequence[ComparedSentence]) -> dict[str, float]:
    return _writing(essay, sentences) | _use_of_article(essay, sentences)


def measure_faults(lengths: NDArray[np.int_], faults: Vectors) -> dict[str, float]:
    """Return the mean of each kind of fault. `lengths` gives the words in each sentence."""
    means = lengths @ faults / max(1, lengths.sum())
    return dict(zip(FAULT_MEASURES, means.tolist(), strict=True))


def measure_parts(lengths: NDArray[np.int_], chances: Vectors) -> dict[str, float]:
    """Return how much there is of each part of an argument, and its likeliest sentence's chance."""
    found = [*map(_log, lengths @ chances / 10), *chances.max(0, initial=0).tolist()]
    return dict(zip(PART_MEASURES, found, strict=True))


def _log(count: float, start: float = 1) -> float:
    """Counts have diminishing returns. A larger `start` keeps a blank essay from being far out."""
    return math.log1p(count / start)


def _writing(essay: Comparison, sentences: Sequence[ComparedSentence]) -> dict[str, float]:
    words = [
        w for s in sentences for w, again in zip(s.words, s.repeated, strict=True) if not again
    ]
    distinct = set(words)
    # A technical article would otherwise raise the vocabulary of every essay on it.
    own = distinct - essay.index.spellings
    misspelt = {word for word in own if word.isalpha() and word not in essay.index.dictionary}
    openings = {paragraph.start for paragraph in essay.doc.paragraphs}
    return {
        "words": _log(len(words), 15),
        "letters": _log(sum(map(len, words)), 60),
        "sentences": _log(len(sentences)),
        "distinct_words": _log(len(distinct), 10),
        "terms": _log(len({term for s in sentences for term in s.terms}), 5),
        "long_words": _log(sum(len(word) >= 7 for word in own - misspelt), 2),
        "commas": _log(sum(s.text.count(",") for s in sentences)),
        "connectives": _log(len(distinct & _CONNECTIVES)),
        "sentence_length": _log(sum(len(s.words) > 40 for s in sentences)),
        "variety": len(distinct) / (len(words) + 10) ** 0.75,
        "misspelt": len(misspelt) / (len(words) + 10),
        "small_starts": sum(s.text[0].islower() for s in sentences) / (len(sentences) + 2),
        "paragraphs": _log(min(6, sum(s.span.start in openings for s in sentences))),
    }


def _use_of_article(essay: Comparison, sentences: Sequence[ComparedSentence]) -> dict[str, float]:
    index = essay.index
    terms = {term for s in sentences for term in s.terms}
    details = {term for s in sentences for term in s.details}
    smoothed = sum(len(s.words) for s in sentences) + 10
    return {
        "own_terms": _log(len(terms - details - index.given_stems), 3),
        "details": _log(len(details), 3),
        "rare_details": _log(sum(index.rarity(term) for term in sorted(details)), 2),
        "overlapping": _log(sum(s.overlap >= 1.5 for s in sentences)),
        "quoted": _log(sum(sum(s.quoted) for s in sentences), 10),
        "prompt_terms": len(terms & index.prompt_stems) / (len(index.prompt_stems) + 1),
        "taken": sum(sum(s.from_article) for s in sentences) / smoothed,
        "restated": sum(sum(s.from_prompt) for s in sentences) / smoothed,
    }
