"""Essays spoilt in one way each, which teach the traits to come apart.

An alteration says by what factor it should multiply each trait. A trait that it does not name
may move as it likes.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from random import Random

from mlcore.task import LANGUAGE_TRAITS, Trait
from mlcore.text.encoded import ELEMENTS
from mlcore.training.encoder.mistakes import make_mistakes, run_on
from mlcore.training.encoder.words import RIGHT, UNKNOWN, Word

_IDEAS = (Trait.CLAIM, Trait.EVIDENCE, Trait.REASONING, Trait.ORGANISATION)
_WORDING = LANGUAGE_TRAITS - {Trait.COHESION}


@dataclass(frozen=True)
class Altered:
    words: list[Word]
    factors: dict[Trait, float]


# Each takes an essay and a text to pad it with, and gives None where it does not apply.
Alteration = Callable[[list[Word], list[Word], Random], Altered | None]


def cost_of(words: Sequence[Word]) -> float:
    """Return the factor for these words' mistakes: one word in ten wrong costs two fifths."""
    return math.exp(-5 * sum(word.error > RIGHT for word in words) / len(words))


def _same(*traits: Iterable[Trait]) -> dict[Trait, float]:
    return {trait: 1.0 for some in traits for trait in some}


def _grouped(words: Sequence[Word], part: str) -> list[list[Word]]:
    return [list(group) for _, group in groupby(words, lambda word: getattr(word, part))]


def misspell(words: list[Word], other: list[Word], random: Random) -> Altered:
    spoilt = make_mistakes(words, "spelling", random.uniform(0.02, 0.14), random)
    return Altered(spoilt, _same(_IDEAS, LANGUAGE_TRAITS) | {Trait.CONVENTIONS: cost_of(spoilt)})


def mispunctuate(words: list[Word], other: list[Word], random: Random) -> Altered:
    rate = random.uniform(0.04, 0.2)
    spoilt = run_on(make_mistakes(words, "mechanics", rate, random), 2 * rate, random)
    same = _same(_IDEAS, [Trait.VOCABULARY, Trait.GRAMMAR])
    return Altered(spoilt, same | {Trait.CONVENTIONS: cost_of(spoilt)})


def spoil_grammar(words: list[Word], other: list[Word], random: Random) -> Altered:
    spoilt = make_mistakes(words, "grammar", random.uniform(0.03, 0.16), random)
    cost = cost_of(spoilt)
    same = _same(_IDEAS, [Trait.VOCABULARY, Trait.CONVENTIONS])
    return Altered(spoilt, same | {Trait.GRAMMAR: cost, Trait.SENTENCE_STRUCTURE: cost**0.5})


def unpunctuate(words: list[Word], other: list[Word], random: Random) -> Altered:
    bare = [
        replace(word, text=re.sub(r"[^\w']", "", word.text).lower(), paragraph=0, error=UNKNOWN)
        for word in words
    ]
    factors = {Trait.CONVENTIONS: 0.45, Trait.SENTENCE_STRUCTURE: 0.65, Trait.OVERALL: 0.8}
    same = _same([Trait.VOCABULARY, Trait.CLAIM, Trait.EVIDENCE])
    return Altered([word for word in bare if word.text], same | factors)


def shuffle_paragraphs(words: list[Word], other: list[Word], random: Random) -> Altered | None:
    paragraphs = _grouped(words, "paragraph")
    mixed = random.sample(paragraphs, len(paragraphs))
    if len(paragraphs) < 3 or (mixed[0] is paragraphs[0] and mixed[-1] is paragraphs[-1]):
        return None
    # The parts keep their labels, so that a conclusion is known when it is out of place.
    shuffled = [word for paragraph in mixed for word in paragraph]
    lowered = {Trait.ORGANISATION: 0.6, Trait.COHESION: 0.88}
    return Altered(shuffled, _same(_WORDING, [Trait.EVIDENCE]) | lowered)


def shuffle_sentences(words: list[Word], other: list[Word], random: Random) -> Altered | None:
    sentences = _grouped(words, "sentence")
    if len(sentences) < 8:
        return None
    shuffled = [
        replace(word, paragraph=place[0].paragraph, element=UNKNOWN)
        for place, sentence in zip(sentences, random.sample(sentences, len(sentences)), strict=True)
        for word in sentence
    ]
    lowered = {Trait.ORGANISATION: 0.4, Trait.COHESION: 0.6, Trait.REASONING: 0.7}
    return Altered(shuffled, _same(_WORDING) | lowered | {Trait.OVERALL: 0.75})


def _without(names: str, factors: dict[Trait, float]) -> Alteration:
    """Remove the sentences that are mostly of these elements."""
    labels = {ELEMENTS.index(name) for name in names.split()}

    def remove(words: list[Word], other: list[Word], random: Random) -> Altered | None:
        kept = [
            word
            for sentence in _grouped(words, "sentence")
            if sum(word.element in labels for word in sentence) <= len(sentence) / 4
            for word in sentence
        ]
        return Altered(kept, _same(_WORDING) | factors) if 30 < len(kept) < len(words) else None

    return remove


def excerpt(words: list[Word], other: list[Word], random: Random) -> Altered:
    """A few sentences show the same command of the language as the whole."""
    sentences = _grouped(words, "sentence")
    size = random.randint(2, 8)
    first = random.randrange(max(1, len(sentences) - size))
    kept = [replace(word, element=UNKNOWN) for one in sentences[first:][:size] for word in one]
    return Altered(kept, _same(_WORDING))


def pad(words: list[Word], other: list[Word], random: Random) -> Altered:
    """Sentences that are set aside earn nothing, though the encoder reads them."""
    sentences = _grouped(random.choice([words, other, other]), "sentence")
    size = random.randint(2, 14)
    first = random.randrange(max(1, len(sentences) - size))
    added = [
        Word(word.text, -1 - word.sentence, -1, padding=True)
        for sentence in sentences[first:][:size]
        for word in sentence
    ]
    paragraphs = _grouped(words, "paragraph")
    paragraphs.insert(random.choice([len(paragraphs), random.randint(0, len(paragraphs))]), added)
    padded = [word for paragraph in paragraphs for word in paragraph]
    return Altered(padded, _same(_IDEAS, LANGUAGE_TRAITS, [Trait.OVERALL]))


ALTERATIONS: dict[str, Alteration] = {
    "misspelt": misspell,
    "mispunctuated": mispunctuate,
    "ungrammatical": spoil_grammar,
    "unpunctuated": unpunctuate,
    "paragraphs shuffled": shuffle_paragraphs,
    "sentences shuffled": shuffle_sentences,
    "no support": _without("support", {Trait.EVIDENCE: 0.3, Trait.REASONING: 0.5, Trait.CLAIM: 1}),
    "no thesis": _without("position", {Trait.CLAIM: 0.7, Trait.OVERALL: 0.9, Trait.EVIDENCE: 1}),
    # A conclusion mostly states the position again.
    "no position": _without(
        "position conclusion", {Trait.CLAIM: 0.4, Trait.OVERALL: 0.72, Trait.EVIDENCE: 1}
    ),
    "no conclusion": _without("conclusion", {Trait.ORGANISATION: 0.8, Trait.EVIDENCE: 1}),
    "excerpt": excerpt,
    "padded": pad,
}
