"""Marks the sentences that use a specific detail of the article, and says how they use it."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mlcore.analysis import Analysis
from mlcore.findings import Evidence, Use
from mlcore.hub import ModelSettings
from mlcore.runtime.models import Models
from mlcore.runtime.weights import read_weights
from mlcore.text.comparison import ComparedSentence, Comparison
from mlcore.text.terms import content_stems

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


def find_evidence(essays: Sequence[Analysis], models: Models) -> None:
    aligner = models.get(Aligner)
    for essay in essays:
        essay.record({"evidence": aligner.name}, evidence=aligner.align(essay.comparison))


def clues(essay: Comparison) -> NDArray[np.float64]:
    """A row for each sentence. None of the columns depends on the article's subject."""
    source = essay.index
    rows = []
    for sentence, vector in zip(essay.sentences, essay.vectors, strict=True):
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

    def __init__(self, settings: ModelSettings) -> None:
        arrays, self.name = read_weights(settings.weights_file(WEIGHTS_FILE), ["weights", "bias"])
        self._weights, self._bias = arrays["weights"], arrays["bias"]

    def probabilities(self, essay: Comparison) -> NDArray[np.float64]:
        odds: NDArray[np.float64] = np.exp(clues(essay) @ self._weights + self._bias)
        return odds / (1 + odds)

    def align(self, essay: Comparison) -> tuple[Evidence, ...]:
        if not essay.index.passages or not essay.sentences:
            return ()
        sentences = essay.sentences
        chances = self.probabilities(essay)
        marked = [
            chance >= 0.5 and bool(sentence.details) and not all(sentence.repeated)
            for sentence, chance in zip(sentences, chances, strict=True)
        ]
        return tuple(
            Evidence(
                start=sentence.span.start,
                end=sentence.span.end,
                source=essay.index.passages[sentence.link.sentence],
                use=_use(sentence),
                confidence=round(float(chances[index]), 4),
                specific=sentence.link.overlap >= 1.5 or any(_taken(sentence)),
                explained=_explained(sentences[index : index + 2], marked[index : index + 2]),
            )
            for index, sentence in enumerate(sentences)
            if marked[index] and sentence.link
        )


def _is_comment(sentence: ComparedSentence) -> bool:
    """As in "This shows that…", which repeats a detail's words in order to discuss it."""
    return any(
        word in ("this", "that", "these") and _COMMENTS.intersection(sentence.words[at : at + 4])
        for at, word in enumerate(sentence.words[:3])
    )


def _taken(sentence: ComparedSentence) -> list[bool]:
    """The words that follow the article's wording where the prompt does not."""
    pairs = zip(sentence.from_article, sentence.from_prompt, strict=True)
    return [article and not prompt for article, prompt in pairs]


def _use(sentence: ComparedSentence) -> Use:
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


def _explained(this_and_next: Sequence[ComparedSentence], marked: Sequence[bool]) -> bool:
    """Whether the writer's own comment is in the sentence or follows it."""
    for sentence, is_evidence in zip(this_and_next, marked, strict=True):
        marks = zip(sentence.words, sentence.from_article, sentence.quoted, strict=True)
        own = [word for word, taken, quoted in marks if not taken and not quoted]
        if len(own) >= 5 and (not is_evidence or _COMMENTS.intersection(own)):
            return True
    return False
