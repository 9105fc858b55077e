"""Fits the rear verifier's weights, its threshold and the "check this" band."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from mlcore.locating.verification import Floats, Reading, RearVerifier

# The share of sure verdicts that may be wrong on the held-out slice. A wrong "not answered"
# does more harm. Any stricter, and a teacher has over a fifth of the verdicts to check.
WRONG_NO = 0.075
WRONG_YES = 0.09
_LEAST_SURE = 0.65


def fit_verifier(readings: Sequence[Reading], answered: Sequence[bool]) -> RearVerifier:
    scores = np.array([[reading.difference, reading.front] for reading in readings])
    labels = np.array(answered)
    model = LogisticRegression(C=0.3).fit(scores, labels)
    confidence = expit(model.decision_function(scores))
    return RearVerifier(
        beta1=round(-float(model.coef_[0, 0]), 4),
        beta2=round(-float(model.coef_[0, 1]), 4),
        zeta=round(float(model.intercept_[0]), 4),
        sure_no=round(1 - _sure_from(1 - confidence, ~labels, WRONG_NO), 4),
        sure_yes=round(_sure_from(confidence, labels, WRONG_YES), 4),
    )


def _sure_from(confidence: Floats, right: NDArray[np.bool_], tolerated: float) -> float:
    """The lowest confidence from which upwards no more than `tolerated` are wrong."""
    order = np.argsort(-confidence)
    wrong = np.cumsum(~right[order]) / np.arange(1, len(order) + 1)
    return max(_LEAST_SURE, float(confidence[order][wrong <= tolerated].min(initial=1.0)))
