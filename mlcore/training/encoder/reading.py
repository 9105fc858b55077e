"""Reads the corpora with the pretrained encoder, once, and keeps its states."""

import pickle
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from mlcore.encoding.pretrained import Pretrained
from mlcore.text.encoded import Vectors
from mlcore.training.encoder import corpora, learners
from mlcore.training.encoder.examples import Example, ExampleMaker
from mlcore.training.encoder.words import split

_FILE = "read.pickle"
_MOST_A_PROMPT = {"arguments": 130, "asap++": 70}  # the other corpora are read whole


def read_corpora(data: Path, work: Path, encoder: str) -> None:
    pretrained = Pretrained(encoder, "cpu")
    maker = ExampleMaker(encoder, corpora.tasks_of(corpora.scored_prompts(data)))
    with (work / _FILE).open("wb") as file:
        for example in filter(None, (job() for job in _jobs(data, maker))):
            states = pretrained.states([one.pieces for one in (example, *example.copies)])
            pickle.dump((example, [one.astype(np.float16) for one in states]), file)


def _essays(data: Path) -> Iterator[corpora.Essay]:
    for (corpus, _), essays in corpora.in_sample_order(corpora.read_essays(data)).items():
        yield from essays[: _MOST_A_PROMPT.get(corpus)]


def _jobs(data: Path, maker: ExampleMaker) -> Iterator[Callable[[], Example | None]]:
    random = Random(0)
    yield from (partial(maker.of_essay, essay) for essay in _essays(data))
    (written, sound), stories = learners.learner_sentences(data), corpora.stories(data)
    for _ in range(2):
        for words in learners.as_paragraphs(written, random):
            yield partial(maker.of_words, "learners", words)
    paragraphs = [words for _ in range(2) for words in learners.as_paragraphs(sound, random)]
    for seed, words in enumerate([*paragraphs, *filter(None, map(split, stories[::8]))]):
        yield partial(maker.of_sound_words, "sound", words, seed)
    for words in filter(
        None, map(split, [*list(corpora.other_topics(data))[::2], *stories[1::12]])
    ):
        yield partial(maker.of_words, "topics", words)


def load_read(work: Path) -> Iterator[list[tuple[Example, Vectors]]]:
    """Yield each text with its states, followed by its altered copies with theirs."""
    with (work / _FILE).open("rb") as file:
        while file.peek(1):
            example, states = pickle.load(file)
            yield list(zip([example, *example.copies], states, strict=True))
