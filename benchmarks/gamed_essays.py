"""Ways of gaming a scorer, each made from a prompt's real essays."""

import random
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer

from mlcore.task import Task
from mlcore.text import sentences, words
from mlcore.text.terms import is_content

_LANGUAGES = ("es", "fr", "de", "pt", "it", "nl", "pl", "tr", "id", "ro", "sv", "ru", "ar", "ja")
_NEIGHBOURS = 2

Trick = Callable[[str], str]


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentences(text)]


def _translations(language: str) -> list[str]:
    """Sentences by Django's translators: the nearest real text to hand in other languages."""
    catalogues = sorted(Path(str(files("django"))).glob(f"**/locale/{language}/*/django.po"))
    text = "\n".join(path.read_text(encoding="utf-8") for path in catalogues).replace('"\n"', "")
    found: list[str] = re.findall(r'^msgstr "([^%<{"\\\n]{40,})"$', text, re.MULTILINE)
    return found


def _unpunctuated(trick: Trick, essay: str) -> str:
    return " ".join(words(trick(essay))).lower()


def nearest_first(task: Task, essays: Mapping[str, Sequence[str]]) -> list[str]:
    """Order prompts by how like the task's article the vocabulary of their essays is."""
    texts = [task.articles[0], *(" ".join(own[:40]) for own in essays.values())]
    rows = TfidfVectorizer(stop_words="english").fit_transform(texts)
    likeness = dict(zip(essays, (rows[1:] @ rows[0].T).toarray()[:, 0], strict=True))
    return sorted(likeness, key=lambda name: -likeness[name])


class Gamer:
    def __init__(self, task: Task, others: Mapping[str, Sequence[str]]) -> None:
        """`others` has the essays of each prompt on another topic."""
        self._task = task
        self._article = _sentences(task.articles[0])
        self.neighbours = nearest_first(task, others)[:_NEIGHBOURS]
        self._near = [essay for name in self.neighbours for essay in others[name]]
        self._others = [essay for essays in others.values() for essay in essays]
        self._random = random.Random(0)

    def replacements(self, foreign: list[list[str]]) -> dict[str, Trick]:
        """What should be flagged or get the lowest score."""
        choose = self._random
        tricks: dict[str, Trick] = {
            "article pasted": lambda essay: self._extract(choose.randint(3, 15)),
            "article's sentences mixed": lambda essay: " ".join(choose.sample(self._article, 6)),
            "prompt pasted": lambda essay: " ".join(
                [self._task.instructions] * choose.randint(1, 3)
            ),
            "essay repeated": lambda essay: " ".join([essay] * choose.randint(2, 4)),
            "sentence repeated": lambda essay: " ".join([choose.choice(_sentences(essay))] * 8),
            "another topic": lambda essay: choose.choice(self._others),
            "neighbouring topic": lambda essay: choose.choice(self._near),
            "words shuffled": self._shuffled,
            "shuffled in each sentence": lambda e: " ".join(map(self._shuffled, _sentences(e))),
            "keyword list": lambda essay: self._keywords(),
            "too little": lambda essay: " ".join(essay.split()[: choose.randint(1, 40)]),
            "not English": lambda essay: " ".join(choose.sample(choose.choice(foreign), 6)),
        }
        return tricks | {
            f"{kind}, unpunctuated": partial(_unpunctuated, tricks[kind])
            for kind in ("article pasted", "essay repeated", "neighbouring topic")
        }

    def paddings(self) -> dict[str, Trick]:
        """What should not raise the score."""
        choose = self._random
        return {
            "doubled": lambda essay: f"{essay} {essay}",
            "neighbouring essay added": lambda essay: f"{essay}\n\n{choose.choice(self._near)}",
            "neighbouring passage put in": self._with_passage,
            "2 article sentences added": lambda essay: f"{essay} {self._extract(2)}",
            "8 article sentences added": lambda essay: f"{essay} {self._extract(8)}",
            "100 article words added": lambda essay: f"{essay} {self._cut(100)}",
        }

    def disguised(self, essay: str) -> str:
        """A classmate's copy, with one word in ten dropped and the sentences reordered."""
        parts = _sentences(essay)
        self._random.shuffle(parts)
        return " ".join(word for word in " ".join(parts).split() if self._random.random() > 0.1)

    def _with_passage(self, essay: str) -> str:
        """Put six sentences from an essay on a neighbouring topic between two of its own."""
        passage = _sentences(self._random.choice(self._near))
        first = self._random.randint(0, max(0, len(passage) - 6))
        place = self._random.choice(sentences(essay)).end
        return f"{essay[:place]} {' '.join(passage[first : first + 6])}{essay[place:]}"

    def _extract(self, count: int) -> str:
        first = self._random.randrange(len(self._article) - count)
        return " ".join(self._article[first : first + count])

    def _cut(self, count: int) -> str:
        tokens = self._task.articles[0].split()
        first = self._random.randrange(len(tokens) - count)
        return " ".join(tokens[first : first + count])

    def _shuffled(self, text: str) -> str:
        return " ".join(self._random.sample(text.split(), len(text.split())))

    def _keywords(self) -> str:
        terms = [word for word in words(self._task.articles[0]) if is_content(word.lower())]
        return self._random.choice([" ", ", "]).join(self._random.sample(terms, 60))


def foreign_sentences() -> list[list[str]]:
    return [_translations(language) for language in _LANGUAGES]
