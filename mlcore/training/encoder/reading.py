"""Reads a sample of every corpus with the pretrained encoder, once, and keeps its states."""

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
# The share of each corpus that is read: about 40 minutes of one core in all.
_SHARES = {"long": 0.35, "short": 0.13, "arguments": 0.09, "ellipse": 0.48, "asap++": 0.04}
_COPIES_KEPT = 0.3


def read_corpora(data: Path, work: Path, encoder: str, times: float) -> None:
    """`times` multiplies the share of each corpus of essays that is read."""
    random, pretrained = Random(0), Pretrained(encoder, "cpu")
    maker = ExampleMaker(encoder, corpora.tasks_of(corpora.scored_prompts(data)))
    jobs = list(_jobs(data, maker, random, times))
    with (work / _FILE).open("wb") as file:
        for example in filter(None, (job() for job in jobs)):
            example.copies = [copy for copy in example.copies if random.random() < _COPIES_KEPT]
            states = pretrained.states([one.pieces for one in (example, *example.copies)])
            pickle.dump((example, [one.astype(np.float16) for one in states]), file)


def _jobs(
    data: Path, maker: ExampleMaker, random: Random, times: float
) -> Iterator[Callable[[], Example | None]]:
    for essay in corpora.read_essays(data):
        if random.random() < times * _SHARES[essay.corpus]:
            yield partial(maker.of_essay, essay)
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
