"""What the model is taught on one batch. Each loss is a sum, over what a usual batch holds."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mlcore.scoring import CONTENT_TRAITS
from mlcore.text.encoded import ELEMENTS
from mlcore.training.encoder.examples import Example

_ESSAYS, _PIECES = 32, 12_000
_SCORE_VARIANCE = 0.04
_CONTENT = slice(len(CONTENT_TRAITS))  # of `examples.TRAITS`
_RARE_ELEMENTS = {"counterclaim": 3.5, "rebuttal": 3.5, "position": 1.6, "claim": 1.8, "none": 0.7}


def trait_loss(batch: Sequence[Example], shares: Tensor) -> Tensor:
    # Short answers' rubrics differ.
    trust = np.stack([one.trust * (0.6 if one.corpus == "short" else 1) for one in batch])
    errors = shares - torch.from_numpy(np.stack([one.shares[_CONTENT] for one in batch]))
    return (torch.from_numpy(trust[:, _CONTENT]) * errors.square()).sum() / (
        _ESSAYS * _SCORE_VARIANCE
    )


def alteration_loss(batch: Sequence[Example], shares: Tensor) -> Tensor:
    """An altered copy comes just after its original, and should differ from it by its factors."""
    copies = [(row, one.factors) for row, one in enumerate(batch) if one.factors is not None]
    if not copies:
        return shares.new_zeros(())
    rows = torch.tensor([row for row, _ in copies])
    factors = torch.from_numpy(np.stack([factors[_CONTENT] for _, factors in copies]))
    # Where nothing should change, both may move. Otherwise lowering both would satisfy it.
    original = shares[rows - 1].where(factors == 1, shares[rows - 1].detach())
    errors = (shares[rows] - original * factors.nan_to_num()) * factors.isfinite()
    return errors.square().sum() / (_ESSAYS * _SCORE_VARIANCE)


def element_loss(pieces: Tensor, logits: Tensor) -> Tensor:
    """`pieces` counts each sentence's pieces of each part."""
    weights = torch.tensor([_RARE_ELEMENTS.get(name, 1.0) for name in ELEMENTS])
    return -(pieces * weights * logits.log_softmax(1)).sum() / _PIECES


def position_loss(pieces: Sequence[Tensor], logits: Tensor) -> Tensor:
    """An essay's likeliest sentence should say whether it takes a position at all.

    Taught by sentences alone, the head gives the part to whichever one stands where it usually is.
    """
    at = ELEMENTS.index("position")
    odds = torch.split(logits.softmax(1)[:, at].logit(1e-5), [len(one) for one in pieces])
    marked = torch.tensor([float(one.any()) for one in pieces])
    taken = torch.tensor([float(one[:, at].any()) for one in pieces])
    peaks, weights = torch.stack([one.max() for one in odds]), marked * (4 - 3 * taken)
    return (
        functional.binary_cross_entropy_with_logits(peaks, taken, weights, reduction="sum")
        / _ESSAYS
    )


def relevance_loss(relevance: Tensor, wanted: float, weights: Tensor) -> Tensor:
    targets = torch.full_like(relevance, wanted)
    return functional.binary_cross_entropy_with_logits(relevance, targets, weights)
