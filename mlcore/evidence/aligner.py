"""Marks the sentences that use a specific detail of the article, and says how they use it."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mlcore.analysis import Analysis
from mlcore.evidence.comments import comment_on, opens_as_comment
from mlcore.evidence.particulars import figures, particulars
from mlcore.findings import Evidence, Use
from mlcore.hub import ModelSettings
from mlcore.runtime.models import Models
from mlcore.runtime.weights import read_weights
from mlcore.text.comparison import ComparedSentence, Comparison
from mlcore.text.reporting import credits_a_source
from mlcore.text.terms import content_stems, plain_words

WEIGHTS_FILE = "evidence.safetensors"
_COPIED_WORDS = 8
_OUTSIDE_OVERLAP = 2.0
_LOOSEST = 0.4
_CREDIBLE, _BEYOND_DOUBT = 0.7, 0.95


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
                opens_as_comment(sentence),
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
        chances = self.probabilities(essay)
        found = (
            (evidence_at(essay, number, float(chance)), sentence.link)
            for number, (sentence, chance) in enumerate(zip(essay.sentences, chances, strict=True))
            if chance >= 0.5
            and sentence.details
            and not all(sentence.repeated)
            and not _outside_fact(sentence, essay)
        )
        # A long article has most everyday words somewhere, so a word or two shows little.
        return tuple(
            one for one, link in found if one.specific or (link and link.similarity >= _LOOSEST)
        )


def evidence_at(essay: Comparison, number: int, confidence: float) -> Evidence:
    """Describe one of the essay's sentences as evidence."""
    sentence, comment = essay.sentences[number], comment_on(essay, number)
    assert sentence.link is not None
    theirs = {one.value for one in figures(essay.index.texts[sentence.link.sentence])}
    # One of the source's own figures leaves little doubt, however loose the rest is.
    same_figure = any(one.value in theirs and one.value > 10 for one in figures(sentence.text))
    # So do the source's own words, or saying that the detail is the source's.
    use, credited = _use(sentence), credits_a_source(sentence.text) and "?" not in sentence.text
    plain = same_figure or (confidence >= _CREDIBLE and (credited or use is not Use.PARAPHRASE))
    return Evidence(
        *sentence.span,
        source=essay.index.passages[sentence.link.sentence],
        use=use,
        confidence=round(max(confidence, _BEYOND_DOUBT * plain), 4),
        specific=same_figure or sentence.link.overlap >= 1.5 or any(_taken(sentence)),
        explained=comment is not None,
        comment=(comment.start, comment.end) if comment else None,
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


def _outside_fact(sentence: ComparedSentence, essay: Comparison) -> bool:
    """Whether a loosely linked sentence brings a name or figure that the articles do not have."""
    if not sentence.link or any(_taken(sentence)):
        return False
    known = essay.index.sentences_with.keys() | essay.index.given_stems
    new = [
        word
        for word in particulars(sentence.text)
        if not any(essay.index.term(part) in known for part in plain_words(word))
    ]
    return sentence.link.overlap < _OUTSIDE_OVERLAP * min(len(new), 1.5)
