"""Turns the estimates of the general, adapted and trained scorers into suggestions."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from mlcore.findings import Reason, Rung, Suggestion
from mlcore.scoring.adaptation import (
    CONTENT_SPREADS,
    ESSAY_SPREADS,
    LANGUAGE_SPREADS,
    Correction,
    Points,
    most_telling,
)
from mlcore.scoring.contents import contents_of
from mlcore.scoring.deductions import UNMET_COST, deductions
from mlcore.scoring.general import GeneralScorer, Scores
from mlcore.scoring.profile import Profile
from mlcore.scoring.ranges import suggestion
from mlcore.scoring.reasons import MOST_REASONS, reasons_for
from mlcore.task import LANGUAGE_TRAITS, Scale

_TRAINED_SHARE = 0.3  # beside the adapted scorer

TrainedScorer = Callable[[Sequence[Profile]], Scores]


class Ladder:
    """The scorers for one criterion of a task."""

    def __init__(
        self, general: GeneralScorer, scale: Scale, *, counts_requirements: bool, from_met: bool
    ) -> None:
        """`from_met` has a teacher's scores correct the share of requirements met, if any."""
        self._from_met = from_met
        self._general, self._scale = general, scale
        self._unmet_cost = UNMET_COST * counts_requirements
        self._rounding = scale.step / (scale.maximum - scale.minimum) / math.sqrt(12)
        content = ESSAY_SPREADS if general.is_essay else CONTENT_SPREADS
        self._spreads = LANGUAGE_SPREADS if general.trait in LANGUAGE_TRAITS else content

    def general(self, essays: Sequence[Profile]) -> list[Suggestion]:
        expected, costs = self._general.expected(essays), self._costs(essays)
        shares = self._general.suggested(expected) - costs
        doubts = self._general.doubts(essays)
        return self._suggestions(essays, shares, expected - costs, doubts, Rung.GENERAL, 0)

    def fit(self, examples: Sequence[Profile], scores: Sequence[float]) -> Correction:
        shares = np.array([self._scale.to_unit(score) for score in scores])
        return Correction(self._points(examples), shares, self._rounding, self._spreads)

    def adapted(
        self,
        essays: Sequence[Profile],
        correction: Correction,
        trained: TrainedScorer | None = None,
    ) -> list[Suggestion]:
        """Correct the general scorer by the examples, and blend in any trained network."""
        means, doubts = correction.predict(self._points(essays))
        if trained:
            means += _TRAINED_SHARE * (trained(essays) - means)
        stretched = correction.centre + correction.stretch * (means - correction.centre)
        # An estimate beyond the top of the scale must not hide an unmet requirement.
        stretched = np.minimum(stretched, 1 - self._costs(essays) / 2)
        # The range is over the scale's steps, so their rounding must not be counted twice.
        unrounded = np.sqrt(np.maximum(doubts**2 - self._rounding**2, doubts**2 / 4))
        rung = Rung.TRAINED if trained else Rung.ADAPTED
        return self._suggestions(essays, stretched, means, unrounded, rung, len(correction))

    def trained_alone(self, essays: Sequence[Profile], trained: TrainedScorer) -> list[Suggestion]:
        means, doubts = trained(essays) - self._costs(essays), self._general.doubts(essays)
        return self._suggestions(essays, means, means, doubts, Rung.TRAINED, 0)

    def score_first(
        self, essays: Sequence[Profile], examples: Sequence[Profile], among: list[int], count: int
    ) -> list[int]:
        known = examples[-200:]  # past that, one more essay is as telling as another
        rows = [len(known) + index for index in among]
        chosen = most_telling(self._points([*known, *essays]), len(known), rows, count)
        return [row - len(known) for row in chosen]

    def _costs(self, essays: Sequence[Profile]) -> Scores:
        costs: Scores = self._unmet_cost * np.array([essay.unmet for essay in essays])
        return costs

    def _points(self, essays: Sequence[Profile]) -> Points:
        expected, costs = self._general.expected(essays), self._costs(essays)
        by_met = [self._from_met and bool(essay.findings.decided) for essay in essays]
        return Points(
            prior=np.where(by_met, 1 - costs / UNMET_COST, expected - costs),
            trends=np.column_stack([expected, costs / UNMET_COST]),
            measures=self._general.standardised(essays),
            contents=contents_of(essays),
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
        unadapted = self._general.suggested(self._general.expected(essays)) - self._costs(essays)
        made = []
        for essay, share, mean, doubt, before in zip(
            essays, shares.clip(0, 1), means, doubts, unadapted.clip(0, 1), strict=True
        ):
            taken_off = deductions(essay, self._general)
            keeps = math.prod(one.keeps for one in taken_off)
            # A deduction may be mistaken, so it widens the range as well as moving it.
            doubt = math.hypot(doubt, mean * (1 - keeps) / 2)
            belief = NormalDist(mean * keeps, doubt)
            reasons = reasons_for(essay, self._general, taken_off, share)
            if examples and keeps and abs(share - before) > 0.08:
                reasons.insert(2, _moved_by_scores(examples, raised=share > before))
            one = suggestion(float(share * keeps), belief, self._scale, rung, examples)
            # A few words leave no room to go wrong, so they say little of the writer's language.
            few = keeps and self._general.trait in LANGUAGE_TRAITS and essay.flagged("too_short")
            if few or essay.flagged("not_english"):
                one = replace(one, low=float(self._scale.minimum), high=float(self._scale.maximum))
            made.append(replace(one, reasons=tuple(reasons[:MOST_REASONS])))
        return made


def _moved_by_scores(examples: int, *, raised: bool) -> Reason:
    scores = "score" if examples == 1 else f"{examples} scores"
    return Reason(f"Your {scores} {'raised' if raised else 'lowered'} it.")
