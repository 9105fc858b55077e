"""Suggests scores for one unseen prompt through `Assessor`, and compares them with the raters'."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean

import numpy as np

from mlcore.assessor import Assessor
from mlcore.findings import Example, Findings, Suggestion
from mlcore.hub import ModelSettings
from mlcore.metrics import qwk
from mlcore.scoring.general import Scores
from mlcore.task import Criterion, Scale, Task
from mlcore.text import words
from mlcore.training.prompts import FOLDS
from mlcore.training.scoring.unseen import Unseen

DRAWS = 10
_TESTED = 500  # essays in each draw


@dataclass(frozen=True)
class Result:
    qwk: float
    coverage: float  # the share of ranges that hold the rater's score
    bias: float  # in points of the scale
    beyond_length: float


def fold_assessor(work: Path, fold: int) -> Assessor:
    return Assessor(ModelSettings(weights=work / str(fold)))


def beyond_length(texts: Sequence[str], first: Scores, second: Scores) -> float:
    """Return the correlation of two sets of scores, once log length is taken out of both."""
    lengths = np.log1p([len(words(text)) for text in texts])
    left = [one - np.polyval(np.polyfit(lengths, one, 1), lengths) for one in (first, second)]
    return float(np.corrcoef(left)[0, 1])


def compare(
    texts: Sequence[str], truth: Scores, made: Sequence[Suggestion], scale: Scale
) -> Result:
    scores = [one.score for one in made]
    return Result(
        qwk(truth.tolist(), scores, scale) or 0.0,
        fmean(one.low <= score <= one.high for one, score in zip(made, truth, strict=True)),
        fmean(scores) - float(truth.mean()),
        beyond_length(texts, truth, np.array([one.raw_score for one in made])),
    )


@dataclass(frozen=True)
class Trial:
    assessor: Assessor
    unseen: Unseen
    task: Task

    @cached_property
    def scores(self) -> Scores:
        return self.unseen.prompt.column()

    @property
    def criterion(self) -> Criterion:
        return Criterion(self.unseen.prompt.scale)

    def examples(self, known: Sequence[int]) -> list[Example]:
        return [Example(self.unseen.findings[i], float(self.scores[i])) for i in known]

    def suggest(
        self, known: Sequence[int], essays: Sequence[Findings], trained: bytes | None = None
    ) -> list[Suggestion]:
        made = self.assessor.suggest(
            self.task, self.criterion, essays, self.examples(known), trained
        )
        return [one for one in made if one]

    def test(
        self, known: Sequence[int], tested: Sequence[int], trained: bytes | None = None
    ) -> Result:
        essays = [self.unseen.findings[i] for i in tested]
        made = self.suggest(known, essays, trained)
        texts = [essay.text for essay in essays]
        return compare(texts, self.scores[list(tested)], made, self.criterion.scale)

    def draws(self, count: int) -> Iterator[Result]:
        """Adapt to `count` essays drawn at random, and test on others."""
        for seed in range(DRAWS):
            order = random.Random(seed).sample(range(len(self.scores)), len(self.scores))
            yield self.test(order[:count], order[count:][:_TESTED])

    def folds(self) -> Iterator[tuple[str, Result]]:
        """Training gets the four other folds, and holds out a quarter of them itself."""
        for run in range(FOLDS):
            train, select, test = self.unseen.prompt.split(run)
            known = train + select
            training = self.assessor.train(self.task, self.criterion, self.examples(known))
            adapted, trained = self.test(known, test), self.test(known, test, training.weights)
            yield "all scores, adapted", adapted
            yield "all scores, trained", trained
            yield "all scores, as chosen", trained if training.better else adapted
