"""A task's articles and instructions, indexed once for all of its essays."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from mlcore.task import Passage, RequirementKind, Task
from mlcore.text.dictionary import english_words
from mlcore.text.doc import Doc
from mlcore.text.encoded import DocEncoder, Vectors, unit
from mlcore.text.terms import content_stems, is_content, plain_words, runs, stem

RUN = 4  # this many words in a row, shared with the article or the prompt, were taken from it
TASKS_KEPT = 16
_SPELLING_MATCH = 80
_TITLE_LINES, _TITLE_WORDS = 2, 12


def article_sentences(articles: Sequence[Doc]) -> list[Passage]:
    """Return the articles' sentences that have words."""
    return [
        Passage(number, *span)
        for number, article in enumerate(articles)
        for span in article.sentences
        if article.words[article.words_in(span)]
    ]


def prompt_text(task: Task) -> str:
    """Return the instructions, and the requirements that speak of the subject and not the form."""
    subject = (None, RequirementKind.CONTENT, RequirementKind.WORDING)
    return "\n".join([task.instructions, *(r.text for r in task.requirements if r.kind in subject)])


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"”’')] ⁰¹²³⁴⁵⁶⁷⁸⁹").endswith((".", "!", "?", "…"))


def _title_stems(article: str) -> frozenset[str]:
    """From the short lines with no full stop that come before the text itself."""
    lines = [line for line in article.splitlines() if line.strip()][:-1][:_TITLE_LINES]
    title = takewhile(lambda x: not ends_sentence(x) and len(x.split()) <= _TITLE_WORDS, lines)
    return content_stems(plain_words(" ".join(title)))


class TaskIndex:
    """A task's articles and prompt: their sentences, vectors and words."""

    def __init__(self, task: Task, encoder: DocEncoder) -> None:
        self.task = task
        self.dictionary = english_words()
        self.articles = [Doc(article) for article in task.articles]
        prompt = prompt_text(task)
        self.encoded = encoder.encode_docs([Doc(prompt), *self.articles])
        asked, *encoded = self.encoded
        none = np.zeros((1, asked.meaning.shape[1]), np.float32)

        self.passages = article_sentences(self.articles)
        self.texts = [task.quote(passage) for passage in self.passages]
        vectors = {
            Passage(number, *span): vector
            for number, (doc, one) in enumerate(zip(self.articles, encoded, strict=True))
            for span, vector in zip(doc.sentences, one.meaning, strict=True)
        }
        self.vectors: Vectors = np.vstack([none[:0], *(vectors[one] for one in self.passages)])
        self.topic = unit(self.vectors.sum(0))

        self.prompt_vectors = asked.meaning if len(asked.meaning) else none
        self.prompt_vector = unit(self.prompt_vectors.sum(0))
        self.prompt_stems = content_stems(plain_words(prompt))
        # Naming the prompt's subject, or an article's title and author, shows no reading.
        self.given_stems = self.prompt_stems.union(*map(_title_stems, task.articles))
        self.prompt_runs = frozenset(runs(plain_words(prompt), RUN))

        article_words = [word for article in self.articles for word in article.plain]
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

    def overlap(self, terms: Iterable[str]) -> NDArray[np.float64]:
        """Return, for each of the articles' sentences, the summed rarity of the terms it has."""
        shared = np.zeros(len(self.passages))
        for term in sorted(self.sentences_with.keys() & terms):
            shared[self.sentences_with[term]] += self.rarity(term)
        return shared

    def _term(self, word: str) -> str:
        """The word's stem, or that of the article's word of which it is a misspelling."""
        if stem(word) in self.sentences_with or word in self.dictionary or not 4 <= len(word) <= 30:
            return stem(word)
        near = process.extractOne(
            word, self.spellings, scorer=fuzz.ratio, score_cutoff=_SPELLING_MATCH
        )
        return stem(near[0] if near else word)


task_index = lru_cache(TASKS_KEPT)(TaskIndex)
