"""Essays in one class that share much of their wording.

This is a notice about a pair, kept apart from each essay's own findings, which never depend on
other essays.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from mlcore.task import Task
from mlcore.text import Doc
from mlcore.text.index import RUN, prompt_text
from mlcore.text.terms import Run, covered, plain_words, runs

_SHINGLE = 3
_FEWEST_SHARED = 7
_SHARE = 0.4
_SAME_VOCABULARY = 0.8


@dataclass(frozen=True)
class NearCopy:
    first: int
    second: int
    share: float  # of the shorter essay's own wording that is in the other too


def near_copies(task: Task, essays: Sequence[str]) -> list[NearCopy]:
    """The pairs, closest first. Quotations, the task's wording and shared frames are ignored."""
    given = {
        run for text in (prompt_text(task), *task.articles) for run in runs(plain_words(text), RUN)
    }
    docs = [Doc(essay) for essay in essays]
    wordings = [_own_wording(doc, given) for doc in docs]
    writers = defaultdict(list)
    for index, wording in enumerate(wordings):
        for shingle in wording:
            writers[shingle].append(index)

    # Identical essays count as one writer, so that many copies do not pass for a sentence frame.
    most_writers = max(3, len(essays) // 5)
    sizes: Counter[int] = Counter()
    shared: Counter[tuple[int, int]] = Counter()
    for indices in writers.values():
        if len({wordings[index] for index in indices}) <= most_writers:
            sizes.update(indices)
            shared.update(combinations(indices, 2))

    vocabularies = [set(doc.plain) for doc in docs]
    pairs = [
        NearCopy(first, second, count / min(sizes[first], sizes[second]))
        for (first, second), count in shared.items()
        if count >= _FEWEST_SHARED or _same_vocabulary(vocabularies[first], vocabularies[second])
    ]
    close = (pair for pair in pairs if pair.share >= _SHARE)
    return sorted(close, key=lambda pair: (-pair.share, pair.first, pair.second))


def _same_vocabulary(first: set[str], second: set[str]) -> bool:
    """Catches a copy of an essay that is mostly quotation, so has few runs of its own to share."""
    return len(first & second) >= max(2 * _FEWEST_SHARED, _SAME_VOCABULARY * len(first | second))


def _own_wording(doc: Doc, given: set[Run]) -> frozenset[Run]:
    marks = zip(doc.plain, covered(doc.plain, given, RUN), doc.quoted, strict=True)
    own = ["" if taken or quoted else word for word, taken, quoted in marks]
    return frozenset(shingle for shingle in runs(own, _SHINGLE) if all(shingle))
