"""Essays in one class that share much of their wording.

This is a notice about a pair, kept apart from each essay's own findings, which never depend on
other essays.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mlcore.task import Task
from mlcore.text import Doc
from mlcore.text.index import RUN, prompt_text
from mlcore.text.terms import Run, covered, plain_words, runs

_SHINGLE = 3
_FEWEST_SHARED = 7
_SHARE = 0.4
_SAME_VOCABULARY = 0.8
_ESSAYS_KEPT = 2048  # a class is compared again after each new essay

Hashes = NDArray[np.int64]  # sorted, and each once


@dataclass(frozen=True)
class NearCopy:
    first: int
    second: int
    share: float  # of the shorter essay's own wording that is in the other too


@dataclass(frozen=True)
class _Wording:
    own: Hashes  # its shingles that are neither quoted nor the task's
    words: Hashes


def near_copies(task: Task, essays: Sequence[str]) -> list[NearCopy]:
    """The pairs, closest first. Quotations, the task's wording and shared frames are ignored."""
    if not essays:
        return []
    wordings = [_wording(task, essay) for essay in essays]
    has = _table([wording.own for wording in wordings])
    # Identical essays count as one writer, so that many copies do not pass for a sentence frame.
    distinct = {wording.own.tobytes(): row for row, wording in enumerate(wordings)}
    has = has[:, has[list(distinct.values())].sum(0) <= max(3, len(essays) // 5)]
    sizes, shared = has.sum(1), sparse.triu(has @ has.T, 1)
    shares = shared.data / np.minimum(sizes[shared.row], sizes[shared.col])
    pairs = [
        NearCopy(int(first), int(second), float(share))
        for first, second, count, share in zip(
            shared.row, shared.col, shared.data, shares, strict=True
        )
        if share >= _SHARE
        and (
            count >= _FEWEST_SHARED
            or _same_vocabulary(wordings[first].words, wordings[second].words)
        )
    ]
    return sorted(pairs, key=lambda pair: (-pair.share, pair.first, pair.second))


def _table(shingles: Sequence[Hashes]) -> sparse.csr_array:
    """A row for each essay, with a 1 in the column of each of its shingles."""
    _, columns = np.unique(np.concatenate(shingles), return_inverse=True)
    starts = np.cumsum([0, *map(len, shingles)])
    shape = len(shingles), columns.max(initial=0) + 1
    return sparse.csr_array((np.ones(len(columns), np.int32), columns, starts), shape)


def _same_vocabulary(first: Hashes, second: Hashes) -> bool:
    """Catches a copy of an essay that is mostly quotation, so has few runs of its own to share."""
    both = len(np.intersect1d(first, second))
    return both >= max(2 * _FEWEST_SHARED, _SAME_VOCABULARY * (len(first) + len(second) - both))


@lru_cache(_ESSAYS_KEPT)
def _wording(task: Task, essay: str) -> _Wording:
    doc = Doc(essay)
    marks = zip(doc.plain, covered(doc.plain, _given(task), RUN), doc.quoted, strict=True)
    own = ["" if taken or quoted else word for word, taken, quoted in marks]
    shingles = (shingle for shingle in runs(own, _SHINGLE) if all(shingle))
    return _Wording(_hashes(shingles), _hashes(doc.plain))


@lru_cache(1)
def _given(task: Task) -> frozenset[Run]:
    texts = (prompt_text(task), *task.articles)
    return frozenset(run for text in texts for run in runs(plain_words(text), RUN))


def _hashes(things: Iterable[Hashable]) -> Hashes:
    return np.unique(np.fromiter(map(hash, things), np.int64))
