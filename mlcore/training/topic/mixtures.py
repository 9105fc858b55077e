"""Real essays, alone and with passages of other prompts' essays put into them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np
from numpy.typing import NDArray

from mlcore.flags.padding import Role, roles_by_wording
from mlcore.flags.topic_clues import topic_clues
from mlcore.text.comparison import ComparedSentence, compare
from mlcore.text.encoded import Vectors, unit
from mlcore.training.topic.topics import Topic

_NEIGHBOURS = 2  # the nearest other prompts, which give half of the strange passages
_STRANGERS = 45  # essays of each other prompt

# A sentence, its meaning, and whether it is on another topic.
Line = tuple[ComparedSentence, Vectors, bool]


@dataclass(frozen=True)
class Mixture:
    folds: frozenset[int]  # those that leave out its task or either of its writers' prompts
    clues: Vectors  # (sentences, CLUES)
    strange: NDArray[np.bool_]


def mixtures(host: Topic, topics: Sequence[Topic]) -> Iterator[Mixture]:
    """Yield each of the host's essays, and three texts that are made with it."""
    random = Random(host.name)
    others = [one for one in topics if one.index.task.articles != host.index.task.articles]
    others.sort(key=lambda other: -float(_centre(other) @ _centre(host)))
    lines = cache(lambda topic, number: lines_of(topic, number, host))
    for number in range(len(host.essays)):
        other = random.choice(others[:_NEIGHBOURS] if number % 2 else others)
        own, strange = lines(host, number), lines(other, random.randrange(_STRANGERS))
        # A classmate's passage is on the topic, so a change of writer alone is no sign.
        classmate = lines(host, random.randrange(len(host.essays)))
        for text, source in [
            (own, host),
            (_mixed(own, classmate if classmate is not own else [], random), host),
            (_mixed(own, strange, random), other),
            (strange if random.random() < 0.5 else _mixed(own, strange, random), other),
        ]:
            if text:
                sentences, meanings, labels = zip(*text, strict=True)
                clues = topic_clues(sentences, np.array(meanings), host.index)
                yield Mixture(frozenset([host.fold, source.fold]), clues, np.array(labels))


def lines_of(topic: Topic, number: int, host: Topic) -> list[Line]:
    """Return the writer's own sentences in one of a topic's essays, as if written for the host."""
    written = topic.essays[number]
    essay = compare(written.doc, written.meanings, host.index)
    found = zip(essay.sentences, written.meanings, roles_by_wording(essay), strict=True)
    return [(one, meaning, topic is not host) for one, meaning, r in found if r is Role.COUNTED]


def _mixed(own: list[Line], added: list[Line], random: Random) -> list[Line]:
    """Put all or a part of `added` before, after or inside an essay."""
    if len(added) > 4 and random.random() < 0.5:
        count = random.randint(4, min(12, len(added)))
        added = added[random.randint(0, len(added) - count) :][:count]
    place = random.choice([0, len(own), len(own), *random.choices(range(len(own) + 1), k=2)])
    return [*own[:place], *added, *own[place:]]


@cache
def _centre(topic: Topic) -> Vectors:
    return unit(np.vstack([essay.meanings for essay in topic.essays]).sum(0))
