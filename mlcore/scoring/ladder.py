"""Chooses the best scorer that the scored essays allow, and turns its estimate into suggestions."""

import math
from collections.abc import Callable, Sequence
from statistics import NormalDist

import numpy as np
from scipy import sparse

from mlcore.findings import Answer, Rung, Suggestion
from mlcore.scoring.adaptation import Adapter, Points, most_telling, wording
from mlcore.scoring.general import GeneralScorer, Scores, is_short_answer
from mlcore.scoring.profile import Profile
from mlcore.scoring.ranges import suggestion
from mlcore.task import Scale

_UNMET_COST = 0.3  # of the scale, when no requirement is met
_PADDING_COST = 0.18  # outweighs what the odd sentence of padding gains by slipping through
_NETWORK_SHARE = 0.3

TrainedScorer = Callable[[Sequence[Profile]], Scores]


def share_met(answers: Sequence[Answer], scale: Scale) -> Suggestion | None:
    if not answers:
        return None
    share = sum(answer.answered for answer in answers) / len(answers)
    doubt = math.sqrt(sum(a.confidence * (1 - a.confidence) for a in answers)) / len(answers)
    return suggestion(share, NormalDist(share, max(doubt, 1e-6)), scale, Rung.REQUIREMENTS)


class Ladder:
    """The scorers for one criterion of a task."""

    def __init__(self, general: GeneralScorer, scale: Scale, *, has_article: bool) -> None:
        self._general, self._scale, self._has_article = general, scale, has_article
        self._rounding = scale.step / (scale.maximum - scale.minimum) / math.sqrt(12)
        # On a short-answer scale each stray sentence gains more, so padding must cost more.
        self._padding_cost = _PADDING_COST * (2.5 if is_short_answer(scale) else 1)

    def general(self, essays: Sequence[Profile]) -> list[Suggestion]:
        expected = self._general.expected(essays, self._scale)
        costs = _UNMET_COST * _unmet(essays)
        shares = self._general.suggested(expected, self._scale) - costs
        means = np.minimum(expected, 1) - costs
        return self._suggestions(essays, shares, means, self._doubts(essays), Rung.GENERAL, 0)

    def fit(self, examples: Sequence[Profile], scores: Sequence[float]) -> Adapter:
        shares = np.array([self._scale.to_unit(score) for score in scores])
        return Adapter(self._points(examples), shares, self._rounding)

    def adapted(
        self, essays: Sequence[Profile], adapter: Adapter, trained: TrainedScorer | None = None
    ) -> list[Suggestion]:
        """The general scorer corrected by the examples, and blended with any trained network."""
        means, doubts = adapter.predict(self._points(essays))
        if trained:
            means += _NETWORK_SHARE * (trained(essays) - means)
        stretched = adapter.centre + adapter.stretch * (means - adapter.centre)
        # An estimate beyond the top of the scale must not hide an unmet requirement.
        stretched = np.minimum(stretched, 1 - _UNMET_COST / 2 * _unmet(essays))
        rung = Rung.TRAINED if trained else Rung.ADAPTED
        return self._suggestions(essays, stretched, means, doubts, rung, len(adapter))

    def trained_alone(self, essays: Sequence[Profile], trained: TrainedScorer) -> list[Suggestion]:
        means = trained(essays) - _UNMET_COST * _unmet(essays)
        return self._suggestions(essays, means, means, self._doubts(essays), Rung.TRAINED, 0)

    def score_first(
        self, essays: Sequence[Profile], examples: Sequence[Profile], among: list[int], count: int
    ) -> list[int]:
        known = examples[-200:]  # past that, one more essay is as telling as another
        rows = [len(known) + index for index in among]
        chosen = most_telling(self._points([*known, *essays]), len(known), rows, count)
        return [row - len(known) for row in chosen]

    def _doubts(self, essays: Sequence[Profile]) -> Scores:
        return np.full(len(essays), math.hypot(self._general.error, self._rounding))

    def _points(self, essays: Sequence[Profile]) -> Points:
        expected, unmet = self._general.expected(essays, self._scale), _unmet(essays)
        prior = expected - _UNMET_COST * unmet
        if not self._has_article:
            prior = np.where([essay.met is None for essay in essays], prior, 1 - unmet)
        return Points(
            prior=prior,
            trends=np.column_stack([expected, unmet]),
            measures=self._general.standardised(essays),
            meanings=np.array([essay.meaning for essay in essays], np.float64),
            wordings=sparse.vstack([wording(essay.sentences) for essay in essays], format="csr"),
        )

    def _suggestions(
        self,
        essays: Sequence[Profile],
        shares: Scores,
        means: Scores,
        doubts: Scores,
        rung: Rung,
        examples: int,
    ) -> list[Suggestion]:
        # The range is over the scale's steps, so their rounding must not be counted twice.
        unrounded = np.sqrt(np.maximum(doubts**2 - self._rounding**2, doubts**2 / 4))
        return [
            suggestion(
                share - self._padding_cost * essay.values["padding"] if essay.sentences else 0.0,
                NormalDist(mean if essay.sentences else 0.0, doubt),
                self._scale,
                rung,
                examples,
            )
            for essay, share, mean, doubt in zip(
                essays, shares.tolist(), means.tolist(), unrounded.tolist(), strict=True
            )
        ]


def _unmet(essays: Sequence[Profile]) -> Scores:
    return np.array([0.0 if essay.met is None else 1 - essay.met for essay in essays])
