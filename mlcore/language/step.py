"""The pipeline's step: runs every check, and keeps the surest mark where they overlap."""

from collections.abc import Iterable, Sequence
from itertools import chain

from mlcore.analysis import Analysis
from mlcore.findings import LanguageMark
from mlcore.language.doubts import doubt_marks
from mlcore.language.foreign import foreign_marks
from mlcore.language.grammar import grammar_marks
from mlcore.language.mechanics import capital_marks, punctuation_marks
from mlcore.language.page import Page
from mlcore.language.spelling import spelling_marks
from mlcore.runtime.models import Models
from mlcore.text.dictionary import Dictionary, english


def mark_language(essays: Sequence[Analysis], models: Models) -> None:
    dictionary = english()
    for essay in essays:
        page = Page.of(essay.doc, essay.task)
        doubts = doubt_marks(page, essay.encoded.errors, dictionary)
        marks = chain(rule_marks(page, dictionary), doubts)
        essay.record({"dictionary": dictionary.name}, language=without_overlaps(marks))


def rule_marks(page: Page, dictionary: Dictionary) -> Iterable[LanguageMark]:
    """The surest first."""
    return chain(
        foreign_marks(page, dictionary),
        grammar_marks(page),
        spelling_marks(page, dictionary),
        capital_marks(page),
        punctuation_marks(page),
    )


def without_overlaps(marks: Iterable[LanguageMark]) -> tuple[LanguageMark, ...]:
    """In the order of the text. Of two that overlap, the earlier in `marks` stays."""
    taken: set[int] = set()
    kept = []
    for mark in marks:
        if taken.isdisjoint(places := range(mark.start, mark.end)):
            taken.update(places)
            kept.append(mark)
    return tuple(sorted(kept, key=lambda mark: mark.start))
