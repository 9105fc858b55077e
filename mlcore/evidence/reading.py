"""An essay's sentences, each measured against the article. Evidence, flags and scores use it."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from mlcore.evidence.source import RUN, SentenceEncoder, Source, Vectors
from mlcore.evidence.terms import covered, is_content, plain_words, quoted_words, runs, stem
from mlcore.text import Span, sentences

_REPEATED_RUN = 6
_MEANING_WEIGHT = 4.0  # in choosing a link, a cosine of 1/4 counts as much as one rare word


@dataclass(frozen=True)
class Link:
    """The article's sentence that best matches an essay's, and how well."""

    index: int
    similarity: float
    overlap: float  # shared terms that the prompt does not give away, weighted by rarity


@dataclass(frozen=True)
class Sentence:
    span: Span
    text: str
    words: list[str]
    terms: frozenset[str]
    details: frozenset[str]  # terms that are in the article and not in its title or the prompt
    link: Link | None  # None without an article
    # One mark for each word.
    from_article: list[bool]
    from_prompt: list[bool]
    quoted: list[bool]
    repeated: list[bool]


@dataclass(frozen=True)
class Reading:
    text: str
    source: Source
    sentences: list[Sentence]
    vectors: Vectors  # (sentences, width)
    similarity: Vectors  # (sentences, the article's sentences)

    @property
    def words(self) -> list[str]:
        return [word for sentence in self.sentences for word in sentence.words]


def read(essays: list[str], source: Source, encoder: SentenceEncoder) -> list[Reading]:
    spans = [sentences(essay) for essay in essays]
    texts = [[essay[a:b] for a, b in found] for essay, found in zip(essays, spans, strict=True)]
    rows = {text: row for row, text in enumerate(dict.fromkeys(t for ts in texts for t in ts))}
    vectors = encoder.encode(list(rows))
    return [
        _read(essay, found, vectors[[rows[text] for text in own]], source)
        for essay, found, own in zip(essays, spans, texts, strict=True)
    ]


def read_articles(source: Source) -> Reading:
    """The articles themselves, read as if they were an essay."""
    ends = accumulate(len(text) + 1 for text in source.texts)
    spans = [
        Span(end - 1 - len(text), end - 1) for text, end in zip(source.texts, ends, strict=True)
    ]
    return _read("\n".join(source.texts), spans, source.vectors, source)


def _read(essay: str, spans: list[Span], vectors: Vectors, source: Source) -> Reading:
    by_sentence = [plain_words(essay[start:end]) for start, end in spans]
    plain = [word for words in by_sentence for word in words]
    from_article = covered(plain, source.runs, RUN)
    from_prompt = covered(plain, source.prompt_runs, RUN)
    quoted = quoted_words(essay)
    repeated = _repeated(plain)
    similarity = vectors @ source.vectors.T

    measured = []
    first = 0
    for span, words, similar in zip(spans, by_sentence, similarity, strict=True):
        own = slice(first, first + len(words))
        first = own.stop
        terms = _terms(words, source)
        details = frozenset(terms & source.sentences_with.keys()) - source.given_stems
        measured.append(
            Sentence(
                span=span,
                text=essay[span.start : span.end],
                words=words,
                terms=terms,
                details=details,
                link=_link(details, similar, source),
                from_article=from_article[own],
                from_prompt=from_prompt[own],
                quoted=quoted[own],
                repeated=repeated[own],
            )
        )
    return Reading(essay, source, measured, vectors, similarity)


def _terms(words: list[str], source: Source) -> frozenset[str]:
    terms = {source.term(word) for word in words if is_content(word)}
    split_words = (a + b for a, b in pairwise(words) if is_content(a) and is_content(b))
    joined = {stem(word) for word in split_words if word in source.spellings}  # "tumble weeds"
    return frozenset(terms | joined)


def _link(details: frozenset[str], similarity: Vectors, source: Source) -> Link | None:
    if not source.passages:
        return None
    overlap = np.zeros(len(source.passages))
    for term in sorted(details):
        overlap[source.sentences_with[term]] += source.rarity(term)
    best = int(np.argmax(overlap + _MEANING_WEIGHT * similarity))
    return Link(best, float(similarity[best]), float(overlap[best]))


def _repeated(plain: list[str]) -> list[bool]:
    marks = [False] * len(plain)
    seen = set()
    for first, run in enumerate(runs(plain, _REPEATED_RUN)):
        if run in seen:
            marks[first : first + _REPEATED_RUN] = [True] * _REPEATED_RUN
        seen.add(run)
    return marks
