"""The training loop of the small networks."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor

_Batch = TypeVar("_Batch")


def descend(
    optimiser: torch.optim.Optimizer, batches: Sequence[_Batch], loss: Callable[[_Batch], Tensor]
) -> None:
    """Take a step on each batch, with a learning rate that falls evenly to zero."""
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    for batch in batches:
        optimiser.zero_grad()
        loss(batch).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
