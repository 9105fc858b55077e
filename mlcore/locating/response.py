"""Response locating, section 4.4: from start and end probabilities to spans of the essay."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mlcore.findings import Answer
from mlcore.locating.verification import Reading, RearVerifier
from mlcore.text import Span

_CANDIDATES = 60
_ANOTHER_PLACE = 0.15


def respond(readings: Sequence[Reading], clauses: Sequence[Span], verifier: RearVerifier) -> Answer:
    """The verdict of the window that is surest of an answer."""
    readings = [reading for reading in readings if reading.start.any()]
    if not readings:
        return Answer(answered=False, confidence=0.0)
    reading = max(readings, key=lambda r: (verifier.confidence(r), -r.difference))
    confidence = verifier.confidence(reading)
    if reading.start.argmax() > reading.end.argmax():  # contradictory, so not responded
        confidence = min(confidence, 0.5)
    if confidence <= verifier.sure_no:
        return Answer(answered=False, confidence=confidence)
    places = best_places(reading, clauses)
    unsure = confidence < verifier.sure_yes
    if len(places) == 1:
        return Answer(confidence > 0.5, confidence, *places[0], unsure=unsure)
    return Answer.at(places, answered=confidence > 0.5, confidence=confidence, unsure=unsure)


def best_places(reading: Reading, clauses: Sequence[Span]) -> list[Span]:
    """The run of clauses with the highest expected overlap (F1) with the answer, then any others.

    Another is a run apart from those before it, which holds a fair share of the probability.
    """
    seen = np.flatnonzero(reading.start)
    joint = np.triu(np.outer(reading.start[seen], reading.end[seen]))
    first, last = np.unravel_index(np.argsort(-joint, axis=None)[:_CANDIDATES], joint.shape)
    first, last = first[first <= last], last[first <= last]
    chance = joint[first, last] / joint[first, last].sum()
    sizes = np.diff(np.array(clauses)[seen])[:, 0]
    starts, ends = (sizes.cumsum() - sizes)[first], sizes.cumsum()[last]
    shared = (np.minimum.outer(ends, ends) - np.maximum.outer(starts, starts)).clip(0)
    overlap = 2 * shared / np.add.outer(ends - starts, ends - starts)
    places: list[Span] = []
    free = np.ones(len(chance), bool)
    while not places or chance[free].sum() >= _ANOTHER_PLACE:
        expected = np.where(free, overlap @ (chance * free), -1)
        best = expected.argmax()
        if places and chance[free & (shared[best] > 0)].sum() < _ANOTHER_PLACE:
            break
        places += _unbroken(seen[first[best] : last[best] + 1], reading, clauses)
        free &= shared[best] == 0
    return places


def _unbroken(marked: NDArray[np.intp], reading: Reading, clauses: Sequence[Span]) -> list[Span]:
    """The marked clauses as spans, likeliest first. They part where the reader skipped several."""
    runs = np.split(marked, np.flatnonzero(np.diff(marked) > 2) + 1)
    runs.sort(key=lambda run: -(reading.start[run].sum() + reading.end[run].sum()))
    return [Span(clauses[run[0]].start, clauses[run[-1]].end) for run in runs]
