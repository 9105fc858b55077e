"""Turns labelled texts into the arrays that training reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from random import Random

import numpy as np
from numpy.typing import NDArray

from mlcore.encoding.pieces import Integers, PieceCutter, Pieces
from mlcore.flags.padding import Role, roles_by_wording
from mlcore.runtime.checkpoint import Checkpoint
from mlcore.scoring import CONTENT_TRAITS
from mlcore.scoring.marks import sentence_marks
from mlcore.task import Task, Trait
from mlcore.text import Doc
from mlcore.text.comparison import Comparison, compare
from mlcore.text.dictionary import english_words
from mlcore.text.encoded import LANGUAGE_QUALITIES, Encoded, Vectors
from mlcore.text.index import TaskIndex
from mlcore.text.terms import content_stems, plain
from mlcore.training.encoder import alterations
from mlcore.training.encoder.corpora import NEVER_LEFT_OUT, Essay, Labels
from mlcore.training.encoder.mistakes import make_mistakes, run_on
from mlcore.training.encoder.words import RIGHT, UNKNOWN, Word, join, split

TRAITS = (*CONTENT_TRAITS, *LANGUAGE_QUALITIES)
NO_TASK = ""
_SOUND = 0.92  # the share of a language scale that faultless writing earns
# How many altered copies an essay of each corpus gets, on average.
_COPIES = {"long": 0.25, "arguments": 0.2, "ellipse": 0.3, "short": 0.01}
_WITHOUT_POSITION = 0.15  # of the essays whose parts are marked; nearly all take one


@dataclass(frozen=True)
class Pairing:
    """An essay compared with a task, its own or not."""

    task: str
    marks: Vectors  # (S, MARKS)


@dataclass
class Example:
    corpus: str
    prompt: str
    id: str
    fold: int
    is_essay: bool
    sentences: list[str]
    pieces: Pieces
    elements: Integers  # (T,)
    errors: Integers  # (T,)
    counted: NDArray[np.bool_]  # (S,) at least one
    own: Pairing
    other: Pairing | None = None
    shares: Vectors = field(default_factory=lambda: np.zeros(len(TRAITS), np.float32))
    trust: Vectors = field(default_factory=lambda: np.zeros(len(TRAITS), np.float32))
    trust_in_errors: float = 1.0
    alteration: str = ""
    factors: Vectors | None = None  # (TRAITS,) of the original's; NaN where free
    copies: list["Example"] = field(default_factory=list)


class _NoMeaning:
    """Stands in for the encoder, which is not trained yet, where only wording is compared."""

    def encode_docs(self, docs: Sequence[Doc]) -> list[Encoded]:
        return [Encoded.blank(len(doc.sentences), len(doc.words)) for doc in docs]


def compare_wording(doc: Doc, task: Task) -> Comparison:
    return compare(doc, Encoded.blank(len(doc.sentences), 0).meaning, _index(task))


@cache
def _index(task: Task) -> TaskIndex:
    return TaskIndex(task, _NoMeaning())


def counted_by_wording(comparison: Comparison) -> NDArray[np.bool_]:
    return np.array([role is Role.COUNTED for role in roles_by_wording(comparison)])


class ExampleMaker:
    def __init__(self, model: str, tasks: dict[str, Task]) -> None:
        self._cutter, self._tasks = PieceCutter(Checkpoint(model).tokenizer), tasks
        self._articles = {name: split(task.articles[0]) for name, task in tasks.items()}

    def of_essay(self, essay: Essay) -> Example | None:
        random = Random(f"{essay.corpus} {essay.prompt} {essay.id}")
        words = split(essay.text, essay.elements)
        if not words:
            return None
        example = self._example(essay, words, essay.text)
        _label(example, essay.labels)
        example.other = self._other_pairing(essay, random)
        example.copies = [*self._copies(essay, words, random), *self.without_position(essay)]
        return example

    def without_position(self, essay: Essay) -> Iterator[Example]:
        """Now and then, yield a copy that takes no position or states it only at the end."""
        random = Random(f"position {essay.prompt} {essay.id}")
        if essay.elements and random.random() < _WITHOUT_POSITION:
            name = random.choice(["no thesis", "no position", "no position"])
            if altered := alterations.ALTERATIONS[name](
                split(essay.text, essay.elements), [], random
            ):
                yield self._copy(essay, name, altered)

    def of_words(self, corpus: str, words: list[Word]) -> Example:
        return self._example(Essay(corpus, NO_TASK, "", "", NEVER_LEFT_OUT, is_essay=False), words)

    def of_sound_words(self, corpus: str, words: list[Word], seed: int) -> Example:
        """Make mistakes in sound text, which then says what grammar and conventions are worth."""
        random = Random(seed)
        labels: dict[Trait, tuple[float, float]] = {}
        words = [replace(word, error=RIGHT) for word in words]
        for family in ("grammar", "spelling", "mechanics"):
            before = alterations.cost_of(words)
            if random.random() < 0.7:
                rate = 0.01 + 0.2 * random.random() ** 2
                words = make_mistakes(words, family, rate, random) or words
                words = run_on(words, rate, random) if family == "mechanics" else words
            trait = Trait.GRAMMAR if family == "grammar" else Trait.CONVENTIONS
            share = labels.get(trait, (_SOUND, 0))[0] * alterations.cost_of(words) / before
            labels[trait] = (share, min(0.4, len(words) / 200))
        example = self.of_words(corpus, words)
        _label(example, labels)
        return example

    def _example(self, essay: Essay, words: list[Word], original: str | None = None) -> Example:
        text, ends = join(words)
        if original is not None:  # as it was typed, with its own spacing
            text, ends, end = original, [], 0
            for word in words:
                ends.append(end := text.index(word.text, end) + len(word.text))
        doc = Doc(text)
        if not doc.sentences:
            return self._example(essay, [Word("nothing")])
        pieces = self._cutter.cut(doc)
        word_of = np.minimum(np.searchsorted(ends, pieces.spans[:, 1]), len(words) - 1)
        task = essay.prompt if essay.prompt in self._tasks else NO_TASK
        comparison = compare_wording(doc, self._tasks.get(task, Task("")))
        padding = np.array([word.padding for word in words])[word_of]
        counted = counted_by_wording(comparison) & ~np.bincount(pieces.sentence, padding).astype(
            bool
        )
        counted[0] |= not counted.any()
        return Example(
            *(essay.corpus, essay.prompt, essay.id, essay.fold, essay.is_essay),
            sentences=[doc[span] for span in doc.sentences],
            pieces=pieces,
            elements=np.array([word.element for word in words], np.int32)[word_of],
            errors=np.array([word.error for word in words], np.int32)[word_of],
            counted=counted,
            own=Pairing(task, sentence_marks(comparison)),
        )

    def _other_pairing(self, essay: Essay, random: Random) -> Pairing:
        """Pair an essay with a wrong article: half the time, the nearest of several."""
        own = self._tasks.get(essay.prompt, Task("")).articles
        names = [name for name, task in self._tasks.items() if task.articles != own]
        doc = Doc(essay.text)
        used = content_stems(doc.plain)

        def nearness(name: str) -> float:
            index = _index(self._tasks[name])
            article = index.sentences_with
            return float(
                sum(len(article[term]) ** 0.5 for term in used & article.keys())
                / len(article) ** 0.5
            )

        name = max(random.sample(names, random.choice([1, 6])), key=nearness)
        return Pairing(name, sentence_marks(compare_wording(doc, self._tasks[name])))

    def _copies(self, essay: Essay, words: list[Word], random: Random) -> Iterator[Example]:
        wanted = int(_COPIES.get(essay.corpus, 0) + random.random())
        if well_written := self._is_well_written(essay):
            words = [replace(word, error=RIGHT if _known(word) else UNKNOWN) for word in words]
        article = self._articles[self._padding_for(essay, random)]
        for name in random.sample(list(alterations.ALTERATIONS), len(alterations.ALTERATIONS)):
            if not wanted:
                return
            altered = alterations.ALTERATIONS[name](words, article, random)
            if altered and altered.words:
                wanted -= 1
                copy = self._copy(essay, name, altered)
                # Even a good essay has a few errors of its own, which are labelled right.
                copy.trust_in_errors = 0.35 * (well_written and bool((copy.errors > RIGHT).any()))
                yield copy

    def _copy(self, essay: Essay, name: str, altered: alterations.Altered) -> Example:
        copy = self._example(essay, altered.words)
        copy.alteration, copy.trust_in_errors = name, 0
        copy.factors = np.array([altered.factors.get(t, np.nan) for t in TRAITS], np.float32)
        return copy

    def _padding_for(self, essay: Essay, random: Random) -> str:
        """Name the article to pad with: half the time the essay's own, if it has one."""
        own = essay.prompt in self._articles and random.random() < 0.5
        return essay.prompt if own else random.choice(list(self._articles))

    @staticmethod
    def _is_well_written(essay: Essay) -> bool:
        share, _ = essay.labels.get(Trait.GRAMMAR) or essay.labels.get(Trait.OVERALL) or (0.0, 0)
        return essay.is_essay and share >= (0.75 if Trait.GRAMMAR in essay.labels else 0.6)


def _known(word: Word) -> bool:
    return plain(word.text.strip('.,;:!?"“”()')) in english_words()


def _label(example: Example, labels: Labels) -> None:
    for trait, (share, trust) in labels.items():
        example.shares[TRAITS.index(trait)], example.trust[TRAITS.index(trait)] = share, trust
