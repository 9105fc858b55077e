"""Cuts a long essay into passages, in the order that is likeliest to meet the answer early."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mlcore.text.terms import content_stems, plain_words

_MOST_WORDS = 220


def passages(question: str, clauses: Sequence[str]) -> list[range]:
    """Runs of clauses that hold the whole essay, each starting with the last of the one before.

    First come those with a clause that has the question's words, the rarer in the essay the better.
    """
    ends = np.cumsum([len(clause.split()) for clause in clauses])
    if not clauses or ends[-1] <= _MOST_WORDS:
        return [range(len(clauses))]
    marks = np.linspace(0, ends[-1], math.ceil(ends[-1] / _MOST_WORDS) + 1)
    cuts = np.unique(np.searchsorted(ends, marks, "right")).tolist()
    asked = _stems(question)
    shared = [sorted(asked & _stems(clause)) for clause in clauses]
    uses = Counter(stem for stems in shared for stem in stems)
    promise = [sum(1 / uses[stem] for stem in stems) for stems in shared]
    found = [range(max(start - 1, 0), end) for start, end in pairwise(cuts)]
    return sorted(found, key=lambda run: -max(promise[run.start : run.stop]))


def _stems(text: str) -> frozenset[str]:
    return content_stems(plain_words(text))
