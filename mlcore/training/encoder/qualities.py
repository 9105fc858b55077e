"""Fits the line from a pooled sentence to the quality of its language.

A text's log-odds are the mean of its sentences', so the line is a ridge regression on each text's
mean row. An altered copy adds the difference that it should make, which parts the traits.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit
from sklearn.linear_model import ridge_regression

from mlcore.encoding.heads import POOLED_WIDTH
from mlcore.text.encoded import LANGUAGE_QUALITIES, WIDTH, Vectors
from mlcore.training.encoder.examples import TRAITS
from mlcore.training.encoder.preparing import PooledEssay

_PENALTY = 1200
# How freely each part of a row is used: its mean, its opening, and its rates of error.
_FREEDOM = np.repeat([1, 0.5, 3], [WIDTH, WIDTH, POOLED_WIDTH - 2 * WIDTH])
_LEVEL = 30  # a constant input, large enough to go nearly unpenalised
_TRUST = {"ellipse": 1.0, "asap++": 0.3, "sound": 0.25}
_TRUST_IN_COPIES = 0.6
_USUAL_SHARE = 0.6  # where a copy's factor is taken to apply


def fit_qualities(essays: Sequence[PooledEssay]) -> tuple[Vectors, Vectors]:
    """Return the weights, (LANGUAGE_QUALITIES, POOLED_WIDTH), and the biases."""
    rated = [one for one in essays if one.example.corpus in _TRUST]
    pairs = [(one, copy) for one in essays for copy in one.copies]
    means = np.array([one.mean_row() for one in rated])
    learners = means[[one.example.corpus == "ellipse" for one in rated]]
    centre, scale = learners.mean(0), _FREEDOM / (learners.std(0) + 1e-4)
    changes = np.array([copy.mean_row() - one.mean_row() for one, copy in pairs])
    rows = np.c_[
        np.vstack([means - centre, changes]) * scale,
        np.repeat([_LEVEL, 0], [len(rated), len(pairs)]),
    ]
    own = [TRAITS.index(trait) for trait in LANGUAGE_QUALITIES]
    factors = np.array([copy.example.factors for _, copy in pairs])[:, own]
    wanted = np.vstack(
        [
            _log_odds(np.array([one.example.shares[own] for one in rated])),
            _log_odds(_USUAL_SHARE * np.nan_to_num(factors)) - logit(_USUAL_SHARE),
        ]
    )
    trust = np.vstack(
        [
            [one.example.trust[own] * _TRUST[one.example.corpus] for one in rated],
            _TRUST_IN_COPIES * np.isfinite(factors),
        ]
    )
    lines = np.array(
        [
            ridge_regression(rows, target, _PENALTY, sample_weight=weight)
            for target, weight in zip(wanted.T, trust.T, strict=True)
        ]
    )
    weights = lines[:, :-1] * scale
    return weights.astype(np.float32), (_LEVEL * lines[:, -1] - weights @ centre).astype(np.float32)


def _log_odds(shares: Vectors) -> Vectors:
    odds: Vectors = logit(shares.clip(0.08, 0.92))
    return odds
