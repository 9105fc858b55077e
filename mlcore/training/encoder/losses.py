"""What the model is taught on one batch. Each loss is a sum, over what a usual batch holds."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mlcore.text.encoded import ELEMENTS
from mlcore.training.encoder.examples import Example

_ESSAYS, _PIECES = 32, 12_000
_SCORE_VARIANCE = 0.04
_RARE_ELEMENTS = {"counterclaim": 3.5, "rebuttal": 3.5, "position": 1.6, "claim": 1.8, "none": 0.7}


def trait_loss(batch: Sequence[Example], shares: Tensor) -> Tensor:
    # Short answers are many, and their rubrics differ.
    trust = np.stack([one.trust * (0.6 if one.corpus == "short" else 1) for one in batch])
    errors = shares - torch.from_numpy(np.stack([one.shares for one in batch]))
    return (torch.from_numpy(trust) * errors.square()).sum() / (_ESSAYS * _SCORE_VARIANCE)


def alteration_loss(batch: Sequence[Example], shares: Tensor) -> Tensor:
    """An altered copy comes just after its original, and should differ from it by its factors."""
    copies = [(row, one.factors) for row, one in enumerate(batch) if one.factors is not None]
    if not copies:
        return shares.new_zeros(())
    rows = torch.tensor([row for row, _ in copies])
    factors = torch.from_numpy(np.stack([factors for _, factors in copies]))
    # Where nothing should change, both may move. Otherwise lowering both would satisfy it.
    original = shares[rows - 1].where(factors == 1, shares[rows - 1].detach())
    errors = (shares[rows] - original * factors.nan_to_num()) * factors.isfinite()
    return errors.square().sum() / (_ESSAYS * _SCORE_VARIANCE)


def element_loss(pieces: Tensor, logits: Tensor) -> Tensor:
    """`pieces` counts each sentence's pieces of each part."""
    weights = torch.tensor([_RARE_ELEMENTS.get(name, 1.0) for name in ELEMENTS])
    return -(pieces * weights * logits.log_softmax(1)).sum() / _PIECES


def relevance_loss(relevance: Tensor, wanted: float, weights: Tensor) -> Tensor:
    targets = torch.full_like(relevance, wanted)
    return functional.binary_cross_entropy_with_logits(relevance, targets, weights)
