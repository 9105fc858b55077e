"""What shows whether each sentence is on the task's topic, as numbers that suit any topic.

One sentence on a neighbouring topic looks near enough to the article. A passage of them shows,
since it keeps to things that the article lacks and is unlike the rest of the essay. So most clues
are taken four times: for the sentence, its neighbourhood, all up to it and all from it on.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

import numpy as np

from mlcore.text.comparison import ComparedSentence
from mlcore.text.dictionary import english
from mlcore.text.encoded import WIDTH, Vectors
from mlcore.text.index import TASKS_KEPT, TaskIndex
from mlcore.text.terms import is_content, stem

CLUES = 67
_NEARBY = 4  # sentences on each side
_KEYWORDS = 20
# Base-2 logarithms of counts in the dictionary's subtitles.
_RARE, _COMMON, _ALL_WORDS = 9, 21, 28
_MOST_TERMS = 1000  # the essay's most used; bounds the memory for a sentence


@dataclass(frozen=True)
class _Subject:
    """What a task is about."""

    keyness: dict[str, float]  # log-odds that a term was written on this task and not another
    wanted: list[dict[str, float]]  # lists of terms that an answer would use; each sums to 1
    unexplained: Vectors  # (WIDTH, WIDTH) leaves the part of a meaning that the task lacks


def topic_clues(
    sentences: Sequence[ComparedSentence], meanings: Vectors, index: TaskIndex
) -> Vectors:
    """Return a row of `CLUES` for each sentence. The task must have an article."""
    subject = _subject(index)
    terms, rarity, uses = _terms(sentences, index)
    wording, meaning = _wording(terms, rarity, uses, subject), _meaning(meanings, index, subject)
    nearness = meaning[0] + meaning[1] + 0.15 * wording[0]
    lead = nearness - nearness.mean()
    # How near to the task are the other sentences that use this one's terms.
    company = (uses * (lead @ uses - lead[:, None]) / uses.sum(0)).sum(1) / (uses.sum(1) + 2)
    borrowing = np.array(
        [
            [fmean(one.from_article), math.log1p(one.overlap), math.log(len(one.words))]
            for one in sentences
        ],
        np.float32,
    )
    columns = [
        *wording,
        *meaning,
        *_belonging(meanings, nearness),
        *_belonging(_units(uses * (0.2 + rarity)), nearness),
        *(lead, company, borrowing),
    ]
    return np.column_stack(columns).astype(np.float32)


@lru_cache(maxsize=100_000)
def _frequency(word: str) -> int:
    words = english()
    return max(_RARE, words.frequency(word), words.frequency(words.name_for(word) or word))


def _terms(
    sentences: Sequence[ComparedSentence], index: TaskIndex
) -> tuple[list[str], Vectors, Vectors]:
    """Return the terms, their rarity in English from 0 to 1, and which sentences use each."""
    used = [{index.term(w): w for w in one.words if is_content(w)} for one in sentences]
    counts = Counter(term for own in used for term in own)
    column = {term: number for number, (term, _) in enumerate(counts.most_common(_MOST_TERMS))}
    words = {term: word for own in used for term, word in own.items()}
    frequency = np.array([_frequency(words[term]) for term in column], np.float32)
    uses = np.zeros((len(sentences), len(column)), np.float32)
    for row, own in zip(uses, used, strict=True):
        row[[column[term] for term in own if term in column]] = 1
    return list(column), (_COMMON - frequency).clip(0) / (_COMMON - _RARE), uses


@lru_cache(TASKS_KEPT)
def _subject(index: TaskIndex) -> _Subject:
    in_english: Counter[str] = Counter()
    for word in index.spellings:
        in_english[stem(word)] += 2 ** _frequency(word)
    counts = Counter({term: len(index.sentences_with[term]) for term in in_english})
    share = 0.4 / max(1, counts.total())  # two in five of an answer's terms are the article's
    keyness = {
        term: max(0.01, math.log(0.6 + share * count * 2**_ALL_WORDS / in_english[term]))
        for term, count in counts.items()
    }

    def weighted(terms: list[str], weigh: Callable[[str], float]) -> dict[str, float]:
        whole = sum(map(weigh, terms))
        return {term: weigh(term) / whole for term in terms}

    keywords = sorted(counts, key=lambda term: -counts[term] * keyness[term])[:_KEYWORDS]
    named = [term for term in counts if term in index.given_stems]
    wanted = [
        weighted(keywords, lambda term: math.sqrt(counts[term] * keyness[term])),
        weighted(named, lambda term: 1),
        # It is "driverless" that sets the topic, where a neighbour has "cars" too.
        weighted(named, lambda term: counts[term] * keyness[term] ** 3),
    ]
    task = np.vstack([index.vectors, index.prompt_vectors])
    unexplained = np.linalg.inv(np.eye(WIDTH) + 100 * task.T @ task / len(task))
    given = dict.fromkeys(index.given_stems, 0.01)
    return _Subject(given | keyness, wanted, unexplained.astype(np.float32))


def _wording(terms: list[str], rarity: Vectors, uses: Vectors, subject: _Subject) -> list[Vectors]:
    keyness, *wanted = (
        np.array([weights.get(term, 0) for term in terms], np.float32)
        for weights in (subject.keyness, *subject.wanted)
    )
    strange = rarity * (keyness == 0)
    returned_to = strange * np.log(uses.sum(0))
    clues = []
    for counts in _scopes(uses):
        present = np.sign(counts)
        distinct, total = present.sum(1) + 2, counts.sum(1) + 2
        clues += [
            present @ keyness / distinct,
            counts @ np.sign(keyness) / total,
            counts @ returned_to / total,
            (counts * strange).max(1, initial=0) / np.sqrt(total),
            *(present @ weights for weights in wanted),
            np.log(distinct.clip(max=150)),
        ]
    return clues


def _meaning(meanings: Vectors, index: TaskIndex, subject: _Subject) -> list[Vectors]:
    clues = []
    strange = _scopes(meanings @ subject.unexplained)
    for summed, unexplained in zip(_scopes(meanings), strange, strict=True):
        vectors = _units(summed)
        clues += [
            (vectors @ index.vectors.T).max(1),
            vectors @ index.topic,
            (vectors @ index.prompt_vectors.T).max(1),
            _dots(unexplained, summed) / (_dots(summed, summed) + 1e-6),
            _dots(_units(unexplained), meanings),
        ]
    return clues


def _belonging(vectors: Vectors, nearness: Vectors) -> list[Vectors]:
    """Compare each sentence with its neighbours, and with those that are nearest to the task."""
    before, after = _sums_beside(vectors, _NEARBY)
    earlier, later = _sums_beside(vectors, len(vectors))
    weighted = np.exp(5 * (nearness - nearness.max()))[:, None] * vectors
    return [
        _dots(vectors, _units(before)),
        _dots(vectors, _units(after)),
        _dots(_units(before), _units(vectors + after)),
        _dots(_units(earlier), _units(vectors + later)),
        _dots(vectors, _units(weighted.sum(0) - weighted)),
    ]


def _scopes(rows: Vectors) -> list[Vectors]:
    """Return each row alone, and summed with its neighbours, all earlier and all later rows."""
    before, after = _sums_beside(rows, _NEARBY)
    earlier, later = _sums_beside(rows, len(rows))
    return [rows, before + rows + after, earlier + rows, rows + later]


def _sums_beside(rows: Vectors, reach: int) -> tuple[Vectors, Vectors]:
    """Return, for each row, the sum of the `reach` rows before it and of those after it."""
    running = np.vstack([np.zeros_like(rows[:1]), rows.cumsum(0)])
    numbers = np.arange(len(rows))
    first, end = np.maximum(numbers - reach, 0), np.minimum(numbers + 1 + reach, len(rows))
    return running[:-1] - running[first], running[end] - running[1:]


def _units(vectors: Vectors) -> Vectors:
    units: Vectors = vectors / np.sqrt(_dots(vectors, vectors) + 1e-6)[:, None]
    return units


def _dots(first: Vectors, second: Vectors) -> Vectors:
    dots: Vectors = np.einsum("ij,ij->i", first, second)
    return dots
