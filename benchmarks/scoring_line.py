"""Fits the line that weighs the general scorer's measures, and its curve on to a scale."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import Ridge

from mlcore.runtime.weights import Arrays
from mlcore.scoring.general import Scores, is_short_answer, spread_out
from mlcore.task import Scale

_RIDGE = 0.5
_NETWORK_SHARE = 0.25  # fixed: the network has seen these essays, so a fit would trust it too much


@dataclass(frozen=True)
class Group:
    """One prompt's essays: a row of `general.COLUMNS` and a share of the scale for each."""

    table: Scores
    shares: Scores
    scale: Scale

    @property
    def short(self) -> bool:
        return is_short_answer(self.scale)


def fit_line(groups: list[Group]) -> Arrays:
    centre = np.mean([group.table.mean(0) for group in groups], 0)
    spread = np.sqrt(np.mean([group.table.var(0) for group in groups], 0))
    tables = [(group.table - centre) / spread for group in groups]
    measures = Ridge(_RIDGE).fit(
        np.concatenate(
            [np.insert(t[:, :-1], 0, g.short, 1) for t, g in zip(tables, groups, strict=True)]
        ),
        np.concatenate([group.shares for group in groups]),
        np.concatenate([np.full(len(table), 1 / len(table)) for table in tables]),
    )
    weights = np.append((1 - _NETWORK_SHARE) * measures.coef_[1:], _NETWORK_SHARE * spread[-1])

    lines = [table @ weights for table in tables]
    offsets = [(group.shares - line).mean() for group, line in zip(groups, lines, strict=True)]
    level = Ridge(1.0).fit([[group.short] for group in groups], offsets).predict([[0], [1]])
    expected = [(line + level[int(g.short)], g) for line, g in zip(lines, groups, strict=True)]
    errors = [np.sqrt(np.mean((line - g.shares) ** 2)) for line, g in expected if not g.short]
    return {
        "centre": centre,
        "spread": spread,
        "weights": weights,
        "level": level,
        "shape": _fit_shape(expected),
        "error": np.array([np.mean(errors)]),
    }


def _fit_shape(expected: list[tuple[Scores, Group]]) -> Scores:
    def disagreement(shape: Scores) -> float:
        return -sum(_smooth_qwk(spread_out(line, shape, g.short), g) for line, g in expected)

    bounds = [(0.3, 0.7), (1.0, 2.5), (1.0, 3.0), (0.0, 0.6)]
    shape: Scores = minimize(disagreement, [0.5, 1.4, 2.0, 0.3], bounds=bounds).x
    return shape


def _smooth_qwk(shares: Scores, group: Group) -> float:
    """QWK with the rounding to the scale's steps smoothed, so that it has a slope to follow."""
    steps = len(group.scale.points) - 1
    rounded = expit(12 * (steps * shares[:, None] - np.arange(steps) - 0.5)).mean(1)
    by_chance = rounded.var() + group.shares.var() + (rounded.mean() - group.shares.mean()) ** 2
    return float(1 - np.mean((rounded - group.shares) ** 2) / by_chance)
