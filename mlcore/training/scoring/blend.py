"""Fits, for each kind of writing, the line through the network and the measures, and its curve."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import Ridge

from mlcore.runtime.weights import Arrays
from mlcore.scoring.general import Scores, columns
from mlcore.task import Scale, Writing
from mlcore.training.scoring.unseen import Unseen
from mlcore.writing import writing_of

_RIDGE = 0.3
_KNOTS = np.array([-0.2, 0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 1.2])
_LEAST_ERROR = 0.05
_STRAIGHTNESS = 0.05  # what a bend in the curve must earn in QWK


@dataclass(frozen=True)
class Group:
    """One prompt's essays: a row of `general.COLUMNS` and a share of the scale for each."""

    table: Scores
    shares: Scores
    scale: Scale
    is_essay: bool

    @classmethod
    def of(cls, unseen: Unseen) -> "Group":
        profiles, prompt = unseen.profiles, unseen.prompt
        scored = [bool(profile.spans) for profile in profiles]
        is_essay = writing_of(prompt.task) is Writing.ESSAY
        return cls(columns(profiles)[scored], unseen.shares[scored], prompt.scale, is_essay)


def fit_blends(groups: Sequence[Group]) -> Arrays:
    essays = [group for group in groups if group.is_essay]
    shorter = [group for group in groups if not group.is_essay]
    # No credit, part or full: the top of such a scale asks for less than a paragraph's does.
    answers = [group for group in shorter if group.scale.maximum <= 2] or shorter
    # Short answers hardly differ in some measures, and must not look unusual when one does.
    least = 0.4 * np.concatenate([group.table for group in groups]).std(0)
    fitted = {
        Writing.ESSAY: _fit(essays, essays, least),
        Writing.PARAGRAPH: _fit(shorter, shorter, least),
        Writing.SHORT_ANSWER: _fit(shorter, answers, least),
    }
    return {f"{kind}.{part}": one for kind, own in fitted.items() for part, one in own.items()}


def _fit(groups: Sequence[Group], alike: Sequence[Group], least_spread: Scores) -> Arrays:
    """Fit the line on `groups`, and its level, curve and errors on those `alike`."""
    centre = np.mean([group.table.mean(0) for group in groups], 0)
    spread = np.sqrt(np.mean([group.table.var(0) for group in groups], 0)).clip(least_spread)
    # Within each prompt, since prompts differ in their raters' severity as well as in the writing.
    line = Ridge(_RIDGE * len(groups)).fit(
        np.concatenate([(group.table - group.table.mean(0)) / spread for group in groups]),
        np.concatenate([group.shares - group.shares.mean() for group in groups]),
        np.concatenate([np.full(len(group.shares), 1 / len(group.shares)) for group in groups]),
    )
    lines = [(group.table - centre) / spread @ line.coef_ for group in alike]
    level = np.mean([(group.shares - one).mean() for group, one in zip(alike, lines, strict=True)])
    expected = [(one + level, group) for one, group in zip(lines, alike, strict=True)]
    return {
        "centre": centre,
        "spread": spread,
        "weights": line.coef_,
        "level": np.array([level]),
        "knots": _KNOTS,
        "curve": _fit_curve(expected),
        "errors": _errors(expected),
    }


def _fit_curve(expected: list[tuple[Scores, Group]]) -> Scores:
    """Return the rising curve whose rounded scores agree best with the raters'."""

    def curve(slopes: Scores) -> Scores:
        return np.cumsum([slopes[0], *(slopes[1:] * np.diff(_KNOTS))])

    def disagreement(slopes: Scores) -> float:
        shares = [(np.interp(line, _KNOTS, curve(slopes)), group) for line, group in expected]
        bends = np.square(np.diff(slopes[1:])).sum()
        return float(_STRAIGHTNESS * bends - np.mean([_smooth_qwk(*one) for one in shares]))

    count = len(_KNOTS) - 1
    bounds = [(-1.0, 0.0), *[(0.6, 3.0)] * count]
    return curve(minimize(disagreement, [-0.3, *[1.2] * count], bounds=bounds).x)


def _smooth_qwk(shares: Scores, group: Group) -> float:
    """QWK with the rounding to the scale's steps smoothed, so that it has a slope to follow."""
    steps = len(group.scale.points) - 1
    rounded = expit(12 * (steps * shares[:, None] - np.arange(steps) - 0.5)).mean(1)
    by_chance = rounded.var() + group.shares.var() + (rounded.mean() - group.shares.mean()) ** 2
    return float(1 - np.mean((rounded - group.shares) ** 2) / by_chance)


def _errors(expected: list[tuple[Scores, Group]]) -> Scores:
    """Return the raters' spread about the line near each knot, less what their rounding adds."""
    lines = np.concatenate([line for line, _ in expected])
    squares = np.concatenate(
        [(g.shares - line) ** 2 - (len(g.scale.points) - 1) ** -2 / 12 for line, g in expected]
    )
    nearness = np.exp(-np.square((lines - _KNOTS.clip(0.15, 0.85)[:, None]) / 0.2))
    errors: Scores = np.sqrt((nearness @ squares / nearness.sum(1)).clip(_LEAST_ERROR**2))
    return errors
