"""Compares each sentence of an essay with the articles and the prompt."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from mlcore.text.cutting import Span
from mlcore.text.doc import Doc
from mlcore.text.encoded import Vectors
from mlcore.text.index import RUN, TaskIndex
from mlcore.text.terms import covered, is_content, runs, stem

_REPEATED_RUN = 6
MEANING_WEIGHT = 4.0  # in choosing a link, a cosine of 1/4 counts as much as one rare word


@dataclass(frozen=True)
class Link:
    """The article's sentence that best matches an essay's, and how well."""

    sentence: int  # among the passages of the `TaskIndex`
    similarity: float
    overlap: float  # shared terms that the prompt does not give away, weighted by rarity


@dataclass(frozen=True)
class ComparedSentence:
    span: Span
    text: str
    words: list[str]
    terms: frozenset[str]
    details: frozenset[str]  # terms that are in the article and not in its title or the prompt
    overlap: float  # the most that it shares with any one sentence of the article
    link: Link | None  # None without an article
    # One mark for each word.
    from_article: list[bool]
    from_prompt: list[bool]
    quoted: list[bool]
    repeated: list[bool]


@dataclass(frozen=True)
class Comparison:
    doc: Doc
    index: TaskIndex
    sentences: list[ComparedSentence]
    vectors: Vectors  # (sentences, width)
    similarity: Vectors  # (sentences, the article's sentences)

    @property
    def words(self) -> list[str]:
        return [word for sentence in self.sentences for word in sentence.words]


def compare(doc: Doc, vectors: Vectors, index: TaskIndex) -> Comparison:
    """Compare an essay with its task. `vectors` holds the meaning of each of its sentences."""
    return _compare(doc, doc.sentences, vectors, index)


def compare_articles(index: TaskIndex) -> Comparison:
    """Compare the articles with themselves, as if they were an essay."""
    ends = accumulate(len(text) + 1 for text in index.texts)
    spans = [
        Span(end - 1 - len(text), end - 1) for text, end in zip(index.texts, ends, strict=True)
    ]
    return _compare(Doc("\n".join(index.texts)), spans, index.vectors, index)


def _compare(doc: Doc, spans: list[Span], vectors: Vectors, index: TaskIndex) -> Comparison:
    from_article = covered(doc.plain, index.runs, RUN)
    from_prompt = covered(doc.plain, index.prompt_runs, RUN)
    repeated = _repeated(doc.plain)
    similarity = vectors @ index.vectors.T

    measured = []
    for span, similar in zip(spans, similarity, strict=True):
        own = doc.words_in(span)
        words = doc.plain[own]
        terms = _terms(words, index)
        details = frozenset(terms & index.sentences_with.keys()) - index.given_stems
        overlaps = index.overlap(details)
        measured.append(
            ComparedSentence(
                span=span,
                text=doc[span],
                words=words,
                terms=terms,
                details=details,
                overlap=float(overlaps.max(initial=0)),
                link=_link(overlaps, similar) if index.passages else None,
                from_article=from_article[own],
                from_prompt=from_prompt[own],
                quoted=doc.quoted[own],
                repeated=repeated[own],
            )
        )
    return Comparison(doc, index, measured, vectors, similarity)


def _terms(words: list[str], index: TaskIndex) -> frozenset[str]:
    terms = {index.term(word) for word in words if is_content(word)}
    split_words = (a + b for a, b in pairwise(words) if is_content(a) and is_content(b))
    joined = {stem(word) for word in split_words if word in index.spellings}  # "tumble weeds"
    return frozenset(terms | joined)


def _link(overlaps: NDArray[np.float64], similarity: Vectors) -> Link:
    best = int(np.argmax(overlaps + MEANING_WEIGHT * similarity))
    return Link(best, float(similarity[best]), float(overlaps[best]))


def _repeated(plain: list[str]) -> list[bool]:
    marks = [False] * len(plain)
    seen = set()
    for first, run in enumerate(runs(plain, _REPEATED_RUN)):
        if run in seen:
            marks[first : first + _REPEATED_RUN] = [True] * _REPEATED_RUN
        seen.add(run)
    return marks
