"""A task's articles and instructions, indexed once for all of its essays."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from mlcore.evidence.terms import content_stems, is_content, plain_words, runs, stem
from mlcore.task import Passage, Task
from mlcore.text import sentences

RUN = 4  # this many words in a row, shared with the article or the prompt, were taken from it
_SPELLING_MATCH = 80
_TITLE_LINES, _TITLE_WORDS = 2, 12

Vectors = NDArray[np.float32]


class SentenceEncoder(Protocol):
    @property
    def vocabulary(self) -> Collection[str]: ...

    def encode(self, texts: Sequence[str]) -> Vectors: ...


def article_sentences(task: Task) -> list[Passage]:
    return [
        Passage(index, start, end)
        for index, article in enumerate(task.articles)
        for start, end in sentences(article)
        if plain_words(article[start:end])
    ]


def prompt_text(task: Task) -> str:
    return "\n".join([task.instructions, *(requirement.text for requirement in task.requirements)])


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"”’')] ").endswith((".", "!", "?", "…"))


def _title_stems(article: str) -> frozenset[str]:
    """From the short lines with no full stop that come before the text itself."""
    lines = [line for line in article.splitlines() if line.strip()][:-1][:_TITLE_LINES]
    title = takewhile(lambda x: not ends_sentence(x) and len(x.split()) <= _TITLE_WORDS, lines)
    return content_stems(plain_words(" ".join(title)))


def unit(vector: Vectors) -> Vectors:
    return vector / max(float(np.linalg.norm(vector)), 1e-9)


class Source:
    def __init__(self, task: Task, encoder: SentenceEncoder) -> None:
        self.task = task
        self.dictionary = encoder.vocabulary
        self.passages = article_sentences(task)
        self.texts = [task.quote(passage) for passage in self.passages]
        self.vectors = encoder.encode(self.texts)
        self.topic = unit(self.vectors.sum(0))

        prompt = prompt_text(task)
        self.prompt_vectors = encoder.encode([prompt[a:b] for a, b in sentences(prompt)] or [""])
        self.prompt_vector = unit(self.prompt_vectors.sum(0))
        self.prompt_stems = content_stems(plain_words(prompt))
        # Naming the prompt's subject, or an article's title and author, shows no reading.
        self.given_stems = self.prompt_stems.union(*map(_title_stems, task.articles))
        self.prompt_runs = frozenset(runs(plain_words(prompt), RUN))

        article_words = plain_words("\n".join(task.articles))
        self.runs = frozenset(runs(article_words, RUN))
        self.sentence_words = [plain_words(text) for text in self.texts]
        self.sentences_with: dict[str, list[int]] = defaultdict(list)
        for index, plain in enumerate(self.sentence_words):
            for term in content_stems(plain):
                self.sentences_with[term].append(index)
        self.spellings = dict.fromkeys(filter(is_content, article_words)).keys()
        self.term = lru_cache(maxsize=20_000)(self._term)

    def rarity(self, term: str) -> float:
        """1 for a term found in one sentence of the article, and less the more it recurs."""
        return float(len(self.sentences_with[term]) ** -0.5)

    def _term(self, word: str) -> str:
        """The word's stem, or that of the article's word of which it is a misspelling."""
        if stem(word) in self.sentences_with or word in self.dictionary or not 4 <= len(word) <= 30:
            return stem(word)
        near = process.extractOne(
            word, self.spellings, scorer=fuzz.ratio, score_cutoff=_SPELLING_MATCH
        )
        return stem(near[0] if near else word)
