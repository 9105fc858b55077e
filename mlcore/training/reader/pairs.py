"""Requirements and essays with no labels, paired so that the answer is in doubt."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from mlcore.text import Doc, words
from mlcore.training.reader.corpus import (
    PUPILS_TASKS,
    Case,
    Origin,
    fairytales,
    pupils_essays,
    written_tasks,
)
from mlcore.training.reader.inventing import invented_requirements
from mlcore.training.reader.mix import Lesson, as_imperative, varied_query

_ESSAYS_PER_PROMPT = 300
_NEIGHBOURS = 12
_MOST_INVENTED_CLAUSES = 14
_ANY_ESSAY = (
    "State your position",
    "Give a reason for your opinion",
    "Give a counterargument",
    "Respond to an opposing view",
    "Give a specific example",
    "Include a quotation",
    "Include a fact or figure",
    "End with a conclusion",
    "Ask the reader a question",
    "Propose a solution",
)


class Essay(NamedTuple):
    clauses: tuple[str, ...]
    instructions: str
    requirements: tuple[str, ...]  # those that it was written to meet


def unlabelled(
    cases: Sequence[Case], held_out: Sequence[Case], data: Path, count: int, random: Random
) -> list[Lesson]:
    """`count` lessons, none with an essay or a task of `held_out`."""
    learners = _essays(cases, Origin.SED)
    written = _essays(cases, Origin.MODEL_WRITTEN)
    pupils = list(_pupils(data, {case.task for case in held_out}, random))
    tales = list(_tales(data))
    shares = [
        (_borrowed(learners, random), 0.28),
        (_borrowed(written, random), 0.16),
        (_own(pupils, random), 0.22),
        (_own(tales, random), 0.1),
        (_invented(learners + written, random), 0.16),
        (_invented(pupils, random), 0.08),
    ]
    return [next(pairs) for pairs, share in shares for _ in range(round(share * count))]


def _essays(cases: Sequence[Case], source: Origin) -> list[Essay]:
    found: dict[str, Essay] = {}
    for case in cases:
        if case.source == source:
            essay = found.get(case.essay, Essay(case.clauses, case.instructions, ()))
            asked = dict.fromkeys(essay.requirements + case.phrasings)
            found[case.essay] = essay._replace(requirements=tuple(asked))
    return list(found.values())


@cache
def _clauses(text: str) -> tuple[str, ...]:
    return tuple(text[start:end] for start, end in Doc(text).clauses)


def _pupils(data: Path, left_out: set[str], random: Random) -> Iterator[Essay]:
    for task in written_tasks(PUPILS_TASKS):
        if task.name not in left_out:
            asked = [one for phrasings in task.requirements.values() for one in phrasings]
            asked += [*task.field("Q").split(" || "), *random.sample(_ANY_ESSAY, 5)]
            texts = [text for text in pupils_essays(data / task.name).values() if words(text)]
            for text in random.sample(texts, min(len(texts), _ESSAYS_PER_PROMPT)):
                yield Essay(_clauses(text), task.field("T"), tuple(asked))


def _tales(data: Path) -> Iterator[Essay]:
    """Each section with a question about it, and now and then one about the section before."""
    before = ""
    for row, text in fairytales(data / "fairytaleqa"):
        if len(text.split()) < 220:
            yield Essay(_clauses(text), "", (*[row["question"]] * 4, before or row["question"]))
            before = row["question"]


def _own(essays: Sequence[Essay], random: Random) -> Iterator[Lesson]:
    while True:
        essay = random.choice(essays)
        yield _lesson(random.choice(essay.requirements), essay, random)


def _borrowed(essays: Sequence[Essay], random: Random) -> Iterator[Lesson]:
    """Requirements that share words with the essay, or that were set for essays like it."""
    asked = sorted({one for essay in essays for one in essay.requirements})
    vectoriser = TfidfVectorizer(sublinear_tf=True, stop_words="english")
    vectors = vectoriser.fit_transform(" ".join(essay.clauses) for essay in essays)
    alike, apt = (
        np.argsort(-(vectors @ other.T).toarray(), kind="stable")[:, :most].tolist()
        for other, most in ((vectors, _NEIGHBOURS), (vectoriser.transform(asked), 2 * _NEIGHBOURS))
    )
    while True:
        at = random.randrange(len(essays))
        if random.random() < 0.5:
            requirement = random.choice(essays[random.choice(alike[at])].requirements)
        else:
            requirement = asked[random.choice(apt[at])]
        if re.search(r" \?$", requirement) and random.random() < 0.3:
            requirement = as_imperative(requirement, random)
        yield _lesson(requirement, essays[at], random)


def _invented(essays: Sequence[Essay], random: Random) -> Iterator[Lesson]:
    """A requirement made from one of the essay's own clauses, which is then often taken out."""
    while True:
        essay = random.choice(essays)
        start = random.randint(0, max(0, len(essay.clauses) - _MOST_INVENTED_CLAUSES))
        kept = list(essay.clauses[start : start + _MOST_INVENTED_CLAUSES])
        at = random.randrange(len(kept))
        if len(kept) > 2 and (made := invented_requirements(kept[at])):
            requirement, stem = random.choice(made)
            # The stem alone raises the subject and leaves out what was asked.
            kept[at : at + 1] = random.choices([[kept[at]], [], [stem]], [0.55, 0.3, 0.15])[0]
            kept = [clause for clause in kept if clause]
            yield Lesson(varied_query(requirement, essay.instructions, random), tuple(kept), None)


def _lesson(requirement: str, essay: Essay, random: Random) -> Lesson:
    """The pair, often without one of the clauses likeliest to answer, which makes a near miss."""
    kept = list(essay.clauses)
    if len(kept) > 3 and random.random() < 0.3:
        wanted = {word for word in words(requirement.lower()) if len(word) > 3}
        kept.remove(max(kept, key=lambda c: len(wanted & set(words(c.lower()))) + random.random()))
    return Lesson(varied_query(requirement, essay.instructions, random), tuple(kept), None)
