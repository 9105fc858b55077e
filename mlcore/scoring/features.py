"""Measures of an essay that mean the same on any article. Only counted sentences are measured."""

import math
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

import numpy as np

from mlcore.text.comparison import ComparedSentence, Comparison, compare_articles
from mlcore.text.encoded import Vectors, unit
from mlcore.text.index import TaskIndex
from mlcore.text.terms import stem

MEASURES = (
    *("words", "letters", "distinct_words", "terms", "sentences", "long_words", "word_length"),
    *("misspelt", "commas", "reasoning"),
    *("details", "rare_details", "own_terms", "evidence", "taken", "quoted", "restated"),
    *("prompt_terms", "covered", "covered_asked", "like_article", "like_prompt"),
)
# A technical, single-minded article raises these in every essay, so they are taken relative to it.
_RELATIVE = ("long_words", "word_length", "covered", "covered_asked", "like_article", "like_prompt")
_SAMPLE_WORDS = 90
_REASONING = frozenset(
    [
        "also",
        "although",
        "another",
        "because",
        "but",
        "conclusion",
        "even",
        "example",
        "finally",
        "first",
        "furthermore",
        "however",
        "instance",
        "lastly",
        "means",
        "meaning",
        "overall",
        "second",
        "shows",
        "showing",
        "since",
        "so",
        "therefore",
        "though",
        "thus",
        "which",
        "while",
        "why",
    ]
)


def meaning(essay: Comparison, counted: Sequence[int]) -> Vectors:
    """The essay as one unit vector: its sentences' vectors, weighted by their length."""
    weights = np.sqrt([len(essay.sentences[index].words) for index in counted], dtype=np.float32)
    return unit(weights @ essay.vectors[list(counted)])


def measure(essay: Comparison, counted: Sequence[int]) -> dict[str, float]:
    values = _absolute(essay, counted)
    return values | {name: values[name] - own for name, own in _yardstick(essay.index).items()}


@lru_cache(maxsize=16)
def _yardstick(source: TaskIndex) -> dict[str, float]:
    """The article's own measures, from essay-sized samples of its sentences."""
    article = compare_articles(source)
    samples = max(1, round(len(article.words) / _SAMPLE_WORDS))
    measured = [
        _absolute(article, range(first, len(article.sentences), samples))
        for first in range(min(samples, 20))
    ]
    return {name: fmean(values[name] for values in measured) for name in _RELATIVE}


def _absolute(essay: Comparison, counted: Sequence[int]) -> dict[str, float]:
    sentences = [essay.sentences[index] for index in counted]
    return {
        **_writing(sentences, essay),
        **_use_of_article(sentences, essay),
        **_coverage(essay, counted),
    }


def _log(count: float, start: float = 1) -> float:
    """Counts have diminishing returns. A larger `start` keeps a blank essay from being far out."""
    return math.log1p(count / start)


def _writing(sentences: list[ComparedSentence], essay: Comparison) -> dict[str, float]:
    words = [
        w for s in sentences for w, again in zip(s.words, s.repeated, strict=True) if not again
    ]
    distinct = set(words)
    known = {word for word in distinct if word in essay.index.dictionary}
    misspelt = {w for w in distinct - known if w.isalpha() and not _is_word(w, essay)}
    smoothed = len(words) + 10
    return {
        "words": _log(len(words), 15),
        "letters": _log(sum(map(len, words)), 60),
        "distinct_words": _log(len(distinct), 10),
        "terms": _log(len({term for s in sentences for term in s.terms}), 5),
        "sentences": _log(len(sentences)),
        "long_words": _log(sum(len(word) >= 7 for word in distinct - misspelt), 2),
        "word_length": (sum(map(len, words)) + 40) / smoothed,
        "misspelt": len(misspelt) / smoothed,
        "commas": _log(sum(s.text.count(",") for s in sentences)),
        "reasoning": _log(len(distinct & _REASONING)),
    }


def _is_word(word: str, essay: Comparison) -> bool:
    return word in essay.index.spellings or stem(word) in essay.index.dictionary


def _use_of_article(sentences: list[ComparedSentence], essay: Comparison) -> dict[str, float]:
    source = essay.index
    terms = {term for s in sentences for term in s.terms}
    details = {term for s in sentences for term in s.details}
    links = [s.link for s in sentences if s.link and s.link.overlap >= 1.5]
    smoothed = sum(len(s.words) for s in sentences) + 10
    taken = sum(sum(s.from_article) for s in sentences)
    return {
        "details": _log(len(details), 3),
        "rare_details": _log(sum(source.rarity(term) for term in sorted(details)), 2),
        "own_terms": _log(len(terms - details - source.given_stems), 3),
        "evidence": _log(len({link.sentence for link in links})),
        "taken": taken / smoothed,
        "quoted": _log(sum(sum(s.quoted) for s in sentences), 10),
        "restated": sum(sum(s.from_prompt) for s in sentences) / smoothed,
        "prompt_terms": len(terms & source.prompt_stems) / (len(source.prompt_stems) + 1),
    }


def _coverage(essay: Comparison, counted: Sequence[int]) -> dict[str, float]:
    source = essay.index
    whole = meaning(essay, counted)
    nearest = essay.similarity[list(counted)].max(0, initial=0)  # to each article sentence
    # The article's sentences that bear most on the prompt weigh most.
    bearing = np.exp(5 * source.vectors @ source.prompt_vector)
    return {
        "covered": _log(float(np.maximum(nearest - 0.4, 0).sum())),
        "covered_asked": float(nearest @ bearing / max(float(bearing.sum()), 1e-9)),
        "like_article": float(whole @ source.topic),
        "like_prompt": float(whole @ source.prompt_vector),
    }
