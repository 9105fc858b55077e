"""Response locating, section 4.4: from start and end probabilities to a span of the essay."""

from collections.abc import Sequence

import numpy as np

from mlcore.findings import Answer
from mlcore.locating.verification import Reading, RearVerifier
from mlcore.text import Span

_CANDIDATES = 60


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
    span = best_span(reading, clauses)
    return Answer(confidence > 0.5, confidence, *span, unsure=confidence < verifier.sure_yes)


def best_span(reading: Reading, clauses: Sequence[Span]) -> Span:
    """The run of clauses with the highest expected overlap (F1) with the answer."""
    seen = np.flatnonzero(reading.start)
    joint = np.triu(np.outer(reading.start[seen], reading.end[seen]))
    first, last = np.unravel_index(np.argsort(-joint, axis=None)[:_CANDIDATES], joint.shape)
    first, last = first[first <= last], last[first <= last]
    starts, ends = np.array(clauses)[seen[first], 0], np.array(clauses)[seen[last], 1]
    shared = np.minimum.outer(ends, ends) - np.maximum.outer(starts, starts)
    overlap = 2 * shared.clip(0) / np.add.outer(ends - starts, ends - starts)
    best = (overlap @ joint[first, last]).argmax()
    return Span(int(starts[best]), int(ends[best]))
