"""Trains a prompt's own network on a teacher's scores, and tests it on essays it did not see."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256

import torch
from safetensors.numpy import save

from mlcore.errors import CannotTrain
from mlcore.findings import Example
from mlcore.scoring import MIN_TRAINING_EXAMPLES
from mlcore.scoring.embedding import Marker, network_arrays
from mlcore.scoring.fitting import Lesson, fit
from mlcore.scoring.network import CoAttentionNetwork
from mlcore.scoring.profile import Profile
from mlcore.task import Scale

_EPOCHS = 8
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
    network: CoAttentionNetwork,
    marker: Marker,
    essays: Sequence[Profile],
    shares: Sequence[float],
    progress: Callable[[float], None],
) -> bytes:
    lesson = Lesson(marker.article, [marker.document(essay.sentences) for essay in essays], shares)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        fit(network, [lesson], _EPOCHS, progress)
    return save(network_arrays(network))
