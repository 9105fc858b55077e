"""Sorts a long essay's clauses into passages, from the likeliest to answer to the least."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from mlcore.locating.verification import Floats
from mlcore.text.encoded import Vectors, unit
from mlcore.text.terms import content_stems, plain_words

_PASSAGE_WORDS = 120
_LEAST_READ = 2  # passages. An essay that is no longer is read whole.
_WORDS_AGAINST_MEANING = 0.3
_FROM_NEIGHBOURS = 0.15  # an answer often runs on from the clause that names its subject

Passage = list[int]  # clauses in the essay's order, not always next to each other


def passages(
    question: str, clauses: Sequence[str], likeness: Floats | None = None
) -> list[Passage]:
    """The passages to read, in order.

    Given each clause's `likeness` to the question, the less likely half is left out.
    """
    sizes = np.array([len(clause.split()) for clause in clauses])
    if sizes.sum() <= _LEAST_READ * _PASSAGE_WORDS:
        return [list(range(len(clauses)))]
    promise = _WORDS_AGAINST_MEANING * shared_words(question, clauses)
    if likeness is not None:
        promise += likeness
    promise = np.convolve(promise, [_FROM_NEIGHBOURS, 1, _FROM_NEIGHBOURS])[1:-1]
    order = np.argsort(-promise, kind="stable")
    places = (sizes[order].cumsum() - sizes[order] / 2) // _PASSAGE_WORDS
    found = [sorted(order[places == place].tolist()) for place in np.unique(places)]
    return found if likeness is None else found[: max(_LEAST_READ, math.ceil(len(found) / 2))]


def likeness_to(question: Vectors, clauses: Vectors) -> Floats:
    """How like each clause's meaning is to the question's, apart from the essay's own topic."""
    topic, asked = unit(clauses.sum(0)), question.sum(0)
    return np.asarray(clauses @ unit(asked - topic * (asked @ topic)), float)


def shared_words(question: str, clauses: Sequence[str]) -> Floats:
    """For each clause, the question's words that it has. The rarer in the essay count for more."""
    asked = stems_of(question)
    shared = [sorted(asked & stems_of(clause)) for clause in clauses]
    uses = Counter(stem for stems in shared for stem in stems)
    return np.array([sum(1 / uses[stem] for stem in stems) for stems in shared], float)


def stems_of(text: str) -> frozenset[str]:
    return content_stems(plain_words(text))
