"""Learners' sentences with their errors marked, and sound sentences to make errors in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from random import Random

from lemminflect import getAllLemmas

from mlcore.text.dictionary import english_words
from mlcore.text.encoded import ERRORS
from mlcore.text.terms import plain
from mlcore.training.encoder.corpora import json_lines
from mlcore.training.encoder.words import RIGHT, SOME_ERROR, UNKNOWN, Word

MEASURED_EVERY = 4  # REALEC's lines whose index is a multiple of this are never trained on
_JOINS_LAST = re.compile(r"[.,;:!?%)]+|n't|'(s|re|ve|ll|d|m)?", re.IGNORECASE)
_ARTICLES = {"a", "an", "the"}
_PREPOSITIONS = {"about", "at", "by", "for", "from", "in", "into", "of", "on", "to", "with"}

Sentence = list[Word]


def untokenise(tokens: Sequence[str], errors: Sequence[int]) -> Sentence:
    """Put the punctuation back against its word, which takes its label unless it is wrong too."""
    words: Sentence = []
    for token, error in zip(tokens, errors, strict=True):
        if words and (_JOINS_LAST.fullmatch(token) or words[-1].text in ("(", "$")):
            last = words.pop()
            error = last.error if last.error > RIGHT or error <= RIGHT else error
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
            errors = [
                _seen_kind(token) if at in row["error_tokens"] else RIGHT
                for at, token in enumerate(tokens)
            ]
            written.append(untokenise(tokens, errors))
            if not row["error_tokens"]:
                sound.append(written[-1])
    for row in json_lines(data / "language/jfleg.jsonl"):
        tokens, rewrites = row["text"].split(), [text.split() for text in row["references"]]
        written.append(untokenise(tokens, _agreed_errors(tokens, rewrites)))
        sound += [untokenise(rewrite, [RIGHT] * len(rewrite)) for rewrite in rewrites[:2]]
    return written, sound


def _seen_kind(token: str) -> int:
    """The kind of a wrong token, as far as the token alone shows it."""
    if not any(map(str.isalnum, token)):
        return ERRORS.index("punctuation")
    misspelt = token.isalpha() and plain(token) not in english_words()
    return ERRORS.index("spelling") if misspelt else SOME_ERROR


def _agreed_errors(tokens: list[str], rewrites: list[list[str]]) -> list[int]:
    """A token is wrong if three rewrites of four change it, and right if at most one does."""
    changes: dict[int, list[int]] = defaultdict(list)
    for rewrite in rewrites:
        for at, kind in dict(_changes(tokens, rewrite)).items():
            changes[at].append(kind)
    return [
        Counter(kinds).most_common(1)[0][0] if kinds[2:] else UNKNOWN if kinds[1:] else RIGHT
        for kinds in (changes[at] for at in range(len(tokens)))
    ]


def _changes(tokens: list[str], rewrite: list[str]) -> Iterator[tuple[int, int]]:
    """Yield the place and kind of each change. What is missing falls on the token after it."""
    for how, start, end, first, last in SequenceMatcher(None, tokens, rewrite, False).get_opcodes():
        wrong, right = tokens[start:end], rewrite[first:last]
        if how == "insert":
            yield start, ERRORS.index(_missing_kind(right))
        elif how == "delete" and len(wrong) == 1:
            yield start, _changed_kind(wrong[0], "")
        elif how == "replace" and len(wrong) == len(right):
            yield from enumerate(map(_changed_kind, wrong, right), start)
        elif how != "equal":
            yield from enumerate(map(_seen_kind, wrong), start)


def _missing_kind(added: list[str]) -> str:
    if not any(map(str.isalnum, "".join(added))):
        return "missing_punctuation"
    return "determiner" if added[0].lower() in _ARTICLES and not added[1:] else "missing_word"


def _changed_kind(wrong: str, right: str) -> int:
    """`right` is empty where the word is not needed."""
    both = {wrong.lower(), right.lower()} - {""}
    if wrong.lower() == right.lower():
        return ERRORS.index("capitals")
    if (seen := _seen_kind(wrong)) != SOME_ERROR:
        return seen
    if both <= _ARTICLES:
        return ERRORS.index("determiner")
    if not right:
        return ERRORS.index("extra_word")
    if both <= _PREPOSITIONS:
        return ERRORS.index("preposition")
    one, other = (getAllLemmas(word) for word in both)
    shared = [part for part in ("NOUN", "VERB") if {*one.get(part, ())} & {*other.get(part, ())}]
    if len(shared) == 1:  # "works" for "work" may be either
        return ERRORS.index("noun_number" if shared == ["NOUN"] else "verb_form")
    return SOME_ERROR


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
