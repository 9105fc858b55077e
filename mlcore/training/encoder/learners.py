"""Learners' sentences with their errors marked, and sound sentences to make errors in."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from random import Random

from mlcore.training.encoder.corpora import json_lines
from mlcore.training.encoder.words import RIGHT, SOME_ERROR, UNKNOWN, Word

MEASURED_EVERY = 4  # REALEC's lines whose index is a multiple of this are never trained on
_JOINS_LAST = re.compile(r"[.,;:!?%)]+|n't|'(s|re|ve|ll|d|m)?", re.IGNORECASE)

Sentence = list[Word]


def untokenise(tokens: Sequence[str], errors: Sequence[int]) -> Sentence:
    """Put the punctuation back against its word, which then shares its label."""
    words: Sentence = []
    for token, error in zip(tokens, errors, strict=True):
        if words and (_JOINS_LAST.fullmatch(token) or words[-1].text in ("(", "$")):
            last = words.pop()
            error = SOME_ERROR if SOME_ERROR in (error, last.error) else min(error, last.error)
            token = last.text + token
        words.append(Word(token, error=error))
    return [word for word in words if word.text]


def learner_sentences(data: Path) -> tuple[list[Sentence], list[Sentence]]:
    """Return sentences as learners wrote them, and sentences with no error."""
    written, sound = [], []
    for number, row in enumerate(json_lines(data / "language/realec.jsonl")):
        tokens = row["text"].split(" ")
        doubled = tokens[0:6:2] == tokens[1:6:2]  # a few lines have every token twice
        if number % MEASURED_EVERY and not doubled:
            errors = [SOME_ERROR * (at in row["error_tokens"]) for at in range(len(tokens))]
            written.append(untokenise(tokens, errors))
            if not row["error_tokens"]:
                sound.append(written[-1])
    for row in json_lines(data / "language/jfleg.jsonl"):
        tokens, rewrites = row["text"].split(), [text.split() for text in row["references"]]
        written.append(untokenise(tokens, _agreed_errors(tokens, rewrites)))
        sound += [untokenise(rewrite, [RIGHT] * len(rewrite)) for rewrite in rewrites[:2]]
    return written, sound


def _agreed_errors(tokens: list[str], rewrites: list[list[str]]) -> list[int]:
    """A token is wrong if three rewrites of four change it, and right if at most one does."""
    changes = Counter(
        at
        for rewrite in rewrites
        for kind, start, end, _, _ in SequenceMatcher(None, tokens, rewrite, False).get_opcodes()
        if kind != "equal"
        for at in range(start, max(end, start + 1))
    )
    return [(RIGHT, RIGHT, UNKNOWN, SOME_ERROR)[min(changes[at], 3)] for at in range(len(tokens))]


def as_paragraphs(sentences: Iterable[Sentence], random: Random) -> Iterator[list[Word]]:
    """Join sentences at random, so that being short does not give an error away."""
    waiting = [sentence for sentence in sentences if sentence]
    random.shuffle(waiting)
    while waiting:
        size = random.choice([1, 2, 4, 8, 12, 20])
        chosen, waiting = waiting[:size], waiting[size:]
        yield [
            replace(word, sentence=number, paragraph=number // 5)
            for number, sentence in enumerate(chosen)
            for word in sentence
        ]
