"""One epoch's lessons: the cases, rephrased and altered so that no shortcut pays."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from mlcore.locating.passages import shared_words
from mlcore.locating.pronouns import switch_pronouns
from mlcore.locating.queries import query_of
from mlcore.locating.questions import normalise
from mlcore.locating.windows import tidy
from mlcore.task import Requirement
from mlcore.text import sentences
from mlcore.training.reader.corpus import Case, Origin

# Of each genre of model-written tasks, and of each public corpus. A school's cases are all used.
_MOST_PER_EPOCH = {Origin.MODEL_WRITTEN: 240, Origin.SED: 1200, Origin.FAIRYTALES: 60}
_LESSON_WORDS = {Origin.SED: (35, 85), Origin.PUPILS: (60, 130)}
_OTHER_LESSON_WORDS = (55, 130)
_YOU = {"I": "you", "me": "you", "my": "your", "myself": "yourself", "am": "are"}
_WH = r"(?:What|Why|How|When|Where|Who|Which)"
_REPORT = re.compile(r"(?i)(?:describe|explain|give|say|state|tell|name|discuss|mention|list)\b")


_ASIDES = (
    "Write about 100 words.",
    "Write your answer in 35-45 words. In your email, you should:",
    "Use details from the text to support your answer. Be sure to include:",
    "Answer all of the points below.",
    "Write at least three paragraphs, and check your spelling.",
)


class Lesson(NamedTuple):
    query: str
    clauses: tuple[str, ...]
    answer: range


def lessons(cases: Sequence[Case], random: Random) -> list[Lesson]:
    groups = defaultdict(list)
    for case in (
        *_lengthened(cases, random),
        *_hard_negatives(cases, random),
        *_compounds(cases, random),
    ):
        genre = case.task.partition("-")[0] if case.source == Origin.MODEL_WRITTEN else ""
        if case.clauses:
            groups[case.source, genre].append(case)
    return [
        _lesson(case, random)
        for (source, _), group in groups.items()
        for case in random.sample(group, min(len(group), _MOST_PER_EPOCH.get(source, len(group))))
    ]


def _varied_query(requirement: str, instructions: str, random: Random) -> str:
    """The query in one of the forms that it takes in use: with a task or none, reworded or not."""
    if random.random() < 0.25:
        instructions = f"{instructions} {random.choice(_ASIDES)}"
    if random.random() < 0.15:  # some tasks spell their requirements out in prose
        instructions = f"{instructions} {requirement}"
    if random.random() < 0.4:
        instructions = ""
    own = random.choices(["", requirement, normalise(requirement)], [0.88, 0.04, 0.08])[0]
    return query_of(Requirement(requirement, own), instructions)


def _lesson(case: Case, random: Random) -> Lesson:
    requirement = random.choice(case.phrasings)
    if case.source == Origin.SED and random.random() < 0.3:
        requirement = as_imperative(requirement, random)
    if random.random() < (0.6 if case.answer else 0.25):
        case = _shortened(case, random)  # else the shorter essay is the unanswered one
    case = _focused(case, requirement, random)
    if random.random() < (0.3 if case.stimulus else 0.06):
        case = _with_echo(case, requirement, random)
    instructions = f"{case.instructions} {case.stimulus * (random.random() < 0.7)}"
    return Lesson(_varied_query(requirement, instructions, random), case.clauses, case.answer)


def as_imperative(question: str, random: Random) -> str:
    """SED's "Why do I like it ?" as a teacher might set it: "Explain why you like it"."""
    text = tidy(question).rstrip("?")
    if "?" in text or " and " in text:
        return question
    if match := re.fullmatch(r"What(?: is| are|'s) ((?:my|the) .+?)( like)?", text):
        verb = "Describe" if match[2] else random.choice(["State", "Give", "Describe", "Mention"])
        text = f"{verb} {match[1]}"
    elif match := re.fullmatch(r"Who(?: is|'s) (my .+)", text):
        text = f"{random.choice(['Name', 'Introduce'])} {match[1]}"
    elif match := re.fullmatch(
        rf"({_WH}.*?) (do|did|will|can|should|would) (I|we|they|people) (.+)", text
    ):
        asked, auxiliary, subject, rest = match.groups()
        rest = rest if auxiliary == "do" else f"{auxiliary} {rest}".replace("did do", "did")
        verb = random.choice(["Say", "Explain", "Tell your friend", "Write about"])
        text = f"{verb} {asked[0].lower()}{asked[1:]} {subject} {rest}"
    else:
        return question
    return re.sub(r"\w+", lambda word: _YOU.get(word[0], word[0]), text)


def _hard_negatives(cases: Sequence[Case], random: Random) -> list[Case]:
    """Essays with the answer taken out, and a few that answer another task altogether."""
    written = [case for case in cases if case.source == Origin.MODEL_WRITTEN]
    found = [case.without_answer() for case in written if case.answer and random.random() < 0.2]
    for case in random.sample(written, len(written) // 40):
        other = random.choice(written)
        if other.task.partition("/")[0] != case.task.partition("/")[0]:
            found.append(replace(case, phrasings=other.phrasings, answer=range(0)))
    return found


def _lengthened(cases: Sequence[Case], random: Random) -> list[Case]:
    """The cases, some filled out with classmates' essays that do not answer the requirement."""
    silent = defaultdict(list)
    for case in cases:
        if case.source == Origin.MODEL_WRITTEN and not case.answer:
            silent[case.task, case.phrasings].append(case)
    found = []
    for case in cases:
        if random.random() < 0.15:
            for other in silent[case.task, case.phrasings]:
                places = [at for at in range(1, len(case.clauses)) if at not in case.answer[1:]]
                if places and other.essay != case.essay:
                    case = _spliced(case, random.choice(places), 0, other.clauses)
        found.append(case)
    return found


def _compounds(cases: Sequence[Case], random: Random) -> Iterator[Case]:
    """Two requirements joined by "and": half an answer is no answer."""
    by_essay = defaultdict(list)
    for case in cases:
        if case.source == Origin.MODEL_WRITTEN:
            by_essay[case.essay].append(case)
    for siblings in by_essay.values():
        if len(siblings) < 2 or random.random() > 0.3:
            continue
        at = random.randrange(len(siblings) - 1)
        first, second = siblings[at : at + 2]
        left, right = first.phrasings[0].rstrip(".?"), second.phrasings[0]
        joined = replace(first, phrasings=(f"{left} and {right[0].lower()}{right[1:]}",))
        both = [*first.answer, *second.answer]
        if bool(first.answer) != bool(second.answer):
            yield replace(joined, answer=range(0))
        elif both and max(both) - min(both) <= len(both):
            yield replace(joined, answer=range(min(both), max(both) + 1))


def _shortened(case: Case, random: Random) -> Case:
    """Without a run of clauses that is clear of the answer and of the clause leading into it."""
    size = random.randint(1, max(1, len(case.clauses) // 4))
    start = random.randrange(len(case.clauses) - size + 1)
    touches = case.answer and start < case.answer.stop and start + size >= case.answer.start
    if touches or len(case.clauses) < 4:
        return case
    return _spliced(case, start, size, ())


def _focused(case: Case, requirement: str, random: Random) -> Case:
    """Cut down to the answer and the clauses likeliest to be taken for it, which teach the most."""
    promise = shared_words(normalise(requirement), case.clauses)
    places = np.arange(len(case.clauses))
    for centre in (random.choice(case.answer or range(len(places))), promise.argmax()):
        promise += 0.6 ** np.abs(places - centre)
    promise[case.answer] = np.inf
    order = np.argsort(-promise, kind="stable")
    sizes = np.array([len(case.clauses[at].split()) for at in order])
    room = random.randint(*_LESSON_WORDS.get(case.source, _OTHER_LESSON_WORDS))
    kept = sorted({*order[sizes.cumsum() - sizes < room].tolist(), *case.answer})
    first = kept.index(case.answer.start) if case.answer else 0
    clauses = tuple(case.clauses[at] for at in kept)
    return replace(case, clauses=clauses, answer=range(first, first + len(case.answer)))


def _with_echo(case: Case, requirement: str, random: Random) -> Case:
    """With words of the requirement or the task copied into it, which answer nothing."""
    typed = requirement.rstrip(".? ")
    own = switch_pronouns(typed[:1].lower() + typed[1:])
    echoes = [requirement, normalise(requirement), f"The question is: {typed}."]
    if _REPORT.match(typed):
        leads = ["I will", "Now I am going to", "I have to", "You asked me to", "I want to"]
        echoes += [f"{lead} {own}." for lead in leads]
    for given in (case.instructions, case.stimulus, case.stimulus):
        echoes += [given[start:end] for start, end in sentences(given)]
    places = [at for at in range(len(case.clauses) + 1) if at not in case.answer[1:]]
    return _spliced(case, random.choice(places), 0, (random.choice(echoes),))


def _spliced(case: Case, start: int, removed: int, added: tuple[str, ...]) -> Case:
    shift = len(added) - removed if case.answer and start <= case.answer.start else 0
    return replace(
        case,
        clauses=case.clauses[:start] + added + case.clauses[start + removed :],
        answer=range(case.answer.start + shift, case.answer.stop + shift),
    )
