"""Fits, for each kind of writing, the line through the network and the measures, and its curve."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import Ridge

from mlcore.runtime.weights import Arrays
from mlcore.scoring.general import COLUMNS, Scores, columns, contributions, heights
from mlcore.scoring.measures import PART_MEASURES
from mlcore.task import Scale, Writing
from mlcore.training.scoring.unseen import Unseen
from mlcore.writing import writing_of

# Each is for essays, and for shorter writing.
_RIDGES = {True: 0.5, False: 0.1}
_SHIFTING = {True: 4, False: 0}  # how freely the weights change from weak writing to strong
_KNOTS = np.array([-0.2, 0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 1.2])
_LEAST_ERROR = 0.05
_NEW_RATERS = 0.03  # of the scale: how far a new prompt's standard may be from those fitted
_STRAIGHTNESS = 0.05  # what a bend in the curve must earn in QWK


@dataclass(frozen=True)
class Group:
    """One prompt's essays: a row of `general.COLUMNS` and a share of the scale for each."""

    table: Scores
    shares: Scores
    scale: Scale
    is_essay: bool
    weighed: Sequence[str]  # the columns that its blend may use

    @classmethod
    def of(cls, unseen: Unseen) -> "Group":
        profiles, prompt = unseen.profiles, unseen.prompt
        scored = [bool(profile.spans) for profile in profiles]
        is_essay = writing_of(prompt.task) is Writing.ESSAY
        # A few sentences have no argument to speak of, and their parts are mostly guesses.
        weighed = [name for name in COLUMNS if is_essay or name not in PART_MEASURES]
        return cls(
            columns(profiles)[scored], unseen.shares[scored], prompt.scale, is_essay, weighed
        )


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
    tables = [(group.table - centre) / spread * np.isin(COLUMNS, group.weighed) for group in groups]
    rough, shifting = _ridge(groups, tables), _SHIFTING[groups[0].is_essay]
    weights, shifts = np.split(
        _ridge(groups, [np.c_[one, shifting * heights(one, rough) * one] for one in tables]), 2
    )
    blend = {"centre": centre, "spread": spread, "rough": rough}
    blend |= {"weights": weights, "shifts": shifting * shifts}
    lines = [contributions(group.table, blend).sum(1) for group in alike]
    level = np.mean([(group.shares - one).mean() for group, one in zip(alike, lines, strict=True)])
    expected = [(one + level, group) for one, group in zip(lines, alike, strict=True)]
    return blend | {
        "level": np.array([level]),
        "knots": _KNOTS,
        "curve": _fit_curve(expected),
        "errors": _errors(expected),
    }


def _ridge(groups: Sequence[Group], tables: Sequence[Scores]) -> Scores:
    """Fit within each prompt, since their raters differ in severity."""
    line = Ridge(_RIDGES[groups[0].is_essay] * len(groups)).fit(
        np.concatenate([table - table.mean(0) for table in tables]),
        np.concatenate([group.shares - group.shares.mean() for group in groups]),
        np.concatenate([np.full(len(group.shares), 1 / len(group.shares)) for group in groups]),
    )
    weights: Scores = line.coef_
    return weights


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
    return np.hypot(errors, _NEW_RATERS)
