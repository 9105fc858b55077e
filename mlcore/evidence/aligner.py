"""Marks the sentences that use a specific detail of the article, and says how they use it."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mlcore.evidence.reading import Reading, Sentence
from mlcore.evidence.terms import content_stems
from mlcore.findings import Evidence, Use
from mlcore.scoring.stored import read_weights

WEIGHTS_FILE = "evidence.safetensors"
_COPIED_WORDS = 8
_COMMENTS = frozenset(
    [
        "because",
        "causing",
        "conveys",
        "creates",
        "demonstrates",
        "explains",
        "illustrates",
        "implies",
        "indicates",
        "making",
        "meaning",
        "means",
        "proves",
        "proving",
        "reveals",
        "show",
        "showed",
        "showing",
        "shows",
        "since",
        "suggests",
        "symbolizes",
        "tells",
        "therefore",
        "thus",
        "why",
    ]
)


def clues(reading: Reading) -> NDArray[np.float64]:
    """A row for each sentence. None of the columns depends on the article's subject."""
    source = reading.source
    rows = []
    for sentence, vector in zip(reading.sentences, reading.vectors, strict=True):
        assert sentence.link is not None
        rows.append(
            [
                math.log1p(sentence.link.overlap),
                math.log1p(sum(source.rarity(term) for term in sorted(sentence.details))),
                len(sentence.details) / (len(sentence.terms) + 1),
                math.log1p(sum(_taken(sentence))),
                sentence.link.similarity,
                float((source.prompt_vectors @ vector).max()),
                _is_comment(sentence),
            ]
        )
    return np.array(rows)


class Aligner:
    """A logistic regression on `clues`."""

    def __init__(self, path: Path) -> None:
        arrays, self.name = read_weights(path, ["weights", "bias"])
        self._weights, self._bias = arrays["weights"], arrays["bias"]

    def probabilities(self, reading: Reading) -> NDArray[np.float64]:
        odds: NDArray[np.float64] = np.exp(clues(reading) @ self._weights + self._bias)
        return odds / (1 + odds)

    def align(self, reading: Reading) -> tuple[Evidence, ...]:
        if not reading.source.passages or not reading.sentences:
            return ()
        sentences = reading.sentences
        chances = self.probabilities(reading)
        marked = [
            chance >= 0.5 and bool(sentence.details) and not all(sentence.repeated)
            for sentence, chance in zip(sentences, chances, strict=True)
        ]
        return tuple(
            Evidence(
                start=sentence.span.start,
                end=sentence.span.end,
                source=reading.source.passages[sentence.link.index],
                use=_use(sentence),
                confidence=round(float(chances[index]), 4),
                specific=sentence.link.overlap >= 1.5 or any(_taken(sentence)),
                explained=_explained(sentences[index : index + 2], marked[index : index + 2]),
            )
            for index, sentence in enumerate(sentences)
            if marked[index] and sentence.link
        )


def _is_comment(sentence: Sentence) -> bool:
    """As in "This shows that…", which repeats a detail's words in order to discuss it."""
    return any(
        word in ("this", "that", "these") and _COMMENTS.intersection(sentence.words[at : at + 4])
        for at, word in enumerate(sentence.words[:3])
    )


def _taken(sentence: Sentence) -> list[bool]:
    """The words that follow the article's wording where the prompt does not."""
    pairs = zip(sentence.from_article, sentence.from_prompt, strict=True)
    return [article and not prompt for article, prompt in pairs]


def _use(sentence: Sentence) -> Use:
    pairs = list(zip(_taken(sentence), sentence.quoted, strict=True))
    unmarked = sum(taken and not quoted for taken, quoted in pairs)
    marked = sum(taken and quoted for taken, quoted in pairs)
    in_marks = [
        word for word, quoted in zip(sentence.words, sentence.quoted, strict=True) if quoted
    ]
    if unmarked > marked and unmarked >= max(min(_COPIED_WORDS, len(pairs)), len(pairs) / 2):
        return Use.COPIED
    short_quotation = len(in_marks) > 1 and bool(content_stems(in_marks) & sentence.details)
    return Use.QUOTATION if marked or short_quotation else Use.PARAPHRASE


def _explained(this_and_next: Sequence[Sentence], marked: Sequence[bool]) -> bool:
    """Whether the writer's own comment is in the sentence or follows it."""
    for sentence, is_evidence in zip(this_and_next, marked, strict=True):
        marks = zip(sentence.words, sentence.from_article, sentence.quoted, strict=True)
        own = [word for word, taken, quoted in marks if not taken and not quoted]
        if len(own) >= 5 and (not is_evidence or _COMMENTS.intersection(own)):
            return True
    return False
