"""Trains a prompt's own network on a teacher's scores, and tests it on essays it did not see."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256

import numpy as np
import torch
from safetensors.numpy import save
from torch.optim.swa_utils import AveragedModel

from mlcore.errors import CannotTrain
from mlcore.findings import Example
from mlcore.runtime.networks import load_network, part_of
from mlcore.runtime.weights import unpack
from mlcore.scoring import AWARE_WIDTH, MIN_TRAINING_EXAMPLES
from mlcore.scoring.ladder import TrainedScorer
from mlcore.scoring.network import Judge
from mlcore.scoring.profile import AWARE_STEPS, Profile
from mlcore.task import Scale

_FEWEST_EPOCHS, _FEWEST_STEPS, _BATCH = 8, 120, 32
_FEWEST_EACH_SIDE = 10


@dataclass(frozen=True)
class Training:
    weights: bytes  # safetensors
    qwk: float  # on the held-out essays
    present_qwk: float  # the present scorer's, on the same essays
    held_out: int
    better: bool


def check_scores(examples: Sequence[Example], scale: Scale) -> None:
    for example in examples:
        if not scale.minimum <= example.score <= scale.maximum:
            raise CannotTrain(f"The score {example.score:g} is not on the scale {scale}.")


def split(examples: Sequence[Example], scale: Scale) -> tuple[list[Example], list[Example]]:
    """Three quarters to learn from, and a quarter to hold out.

    An essay's text decides its side, so no earlier training has seen what is held out now.
    """
    check_scores(examples, scale)
    if len(examples) < MIN_TRAINING_EXAMPLES:
        raise CannotTrain(
            f"Training needs {MIN_TRAINING_EXAMPLES} scored essays, and has {len(examples)}."
        )
    if len({example.score for example in examples}) == 1:
        raise CannotTrain(f"Every essay has the same score, {examples[0].score:g}.")
    taught: list[Example] = []
    held_out: list[Example] = []
    for example in examples:
        digest = sha256(example.findings.text.encode(errors="replace")).digest()
        (taught if digest[0] % 4 else held_out).append(example)
    for side in (taught, held_out):
        if len({example.findings.text for example in side}) < _FEWEST_EACH_SIDE:
            raise CannotTrain("Too few of the essays differ from one another.")
        if len({scale.snap(example.score) for example in side}) == 1:
            raise CannotTrain("Nearly every essay has the same score, so none can test the scorer.")
    return taught, held_out


def fine_tune(
    judge: Judge,
    essays: Sequence[Profile],
    shares: Sequence[float],
    is_essay: bool,
    progress: Callable[[float], None],
) -> bytes:
    """Tune the judge's first output. The mean of the later weights needs no essays to select on."""
    shuffler, wanted = random.Random(0), torch.tensor(shares, dtype=torch.float32)
    # Left without dropout, so that the same scores give the same weights.
    optimiser = torch.optim.AdamW(judge.parameters(), 3e-3)
    mean = AveragedModel(judge)
    epochs = max(_FEWEST_EPOCHS, _FEWEST_STEPS * _BATCH // len(essays))
    for epoch in range(epochs):
        order = shuffler.sample(range(len(essays)), len(essays))
        for first in range(0, len(order), _BATCH):
            chosen = order[first : first + _BATCH]
            errors = _shares(judge, [essays[i] for i in chosen], is_essay) - wanted[chosen]
            optimiser.zero_grad()
            errors.square().mean().backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(judge.parameters(), 1.0)
            optimiser.step()
            if epoch >= epochs // 2:
                mean.update_parameters(judge)
        progress((epoch + 1) / epochs)
    weights = mean.module.state_dict(prefix="judge.")
    return save({name: value.half().numpy() for name, value in weights.items()})


def load_trained(weights: bytes, is_essay: bool) -> TrainedScorer:
    arrays = unpack(weights, [], "The trained scorer")
    judge = load_network(Judge(), part_of(arrays, "judge"), "The trained scorer")
    run = torch.inference_mode()(_shares)
    return lambda essays: np.array([float(run(judge, [essay], is_essay)) for essay in essays])


def _shares(judge: Judge, essays: Sequence[Profile], is_essay: bool) -> torch.Tensor:
    sentences = [
        torch.tensor(essay.arrays["aware"]) / AWARE_STEPS
        if essay.spans
        else torch.zeros(1, AWARE_WIDTH)
        for essay in essays
    ]
    shares: torch.Tensor = judge.output(judge.summarise_each(sentences, is_essay))[:, 0].sigmoid()
    return shares
