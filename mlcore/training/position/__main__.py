"""Trains the position network."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.functional import softplus

from mlcore.elements.position import WEIGHTS_FILE, PositionNetwork, clues_of
from mlcore.encoding.encoder import Encoder
from mlcore.hub import SHIPPED_WEIGHTS, ModelSettings
from mlcore.training.descent import descend
from mlcore.training.position import examples
from mlcore.training.position.examples import Labelled

_ESSAYS_A_PROMPT = 110
_EPOCHS, _BATCH = 6, 32
_CUT_WEIGHT = 0.5  # a cut essay's reasons often still imply its position
_WRITTEN_REPEATS = 3
_OTHER_SENTENCES_WEIGHT = 0.3


class Lesson(NamedTuple):
    essay: Labelled
    clues: Tensor
    weight: float


def lessons(data: Path, encoder: Encoder) -> Iterator[Lesson]:
    def lesson(essay: Labelled, weight: float = 1.0) -> Lesson:
        return Lesson(essay, clues_of(encoder.encode_docs([essay.doc])[0]), weight)

    for essays in examples.marked_essays(data).values():
        yield from (lesson(examples.whole(one)) for one in essays[:_ESSAYS_A_PROMPT])
        cut = filter(None, map(examples.cut, essays[:_ESSAYS_A_PROMPT:2]))
        yield from (lesson(one, _CUT_WEIGHT) for one in cut)
    for path in sorted(examples.MODEL_WRITTEN.glob("*.txt")):
        for pair in examples.pairs(path):
            yield from [*map(lesson, pair)] * _WRITTEN_REPEATS


def _loss(odds: Tensor, essay: Labelled) -> Tensor:
    """It is enough that one of the marked sentences is found, but no other should be."""
    if not essay.stating:
        return softplus(odds.logsumexp(0))
    others = sorted(set(range(len(odds))) - essay.stating - essay.restating)
    missed = softplus(-odds[sorted(essay.stating)].logsumexp(0))
    return missed + _OTHER_SENTENCES_WEIGHT * softplus(odds[others].logsumexp(0))


def fit(taught: Sequence[Lesson]) -> PositionNetwork:
    torch.manual_seed(0)
    network, random = PositionNetwork(), Random(0)
    clues = torch.cat([one.clues for one in taught])
    network.centre, network.spread = clues.mean(0), clues.std(0) + 1e-4
    network.output.bias.data.fill_(-3)  # about one sentence in twenty
    batches = [
        shuffled[first : first + _BATCH]
        for shuffled in (random.sample(taught, len(taught)) for _ in range(_EPOCHS))
        for first in range(0, len(shuffled), _BATCH)
    ]

    def loss(batch: Sequence[Lesson]) -> Tensor:
        losses = [one.weight * _loss(network(one.clues), one.essay) for one in batch]
        return torch.stack(losses).sum() / _BATCH

    descend(torch.optim.AdamW(network.parameters(), 2e-3, weight_decay=0.1), batches, loss)
    return network.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--out", type=Path, default=SHIPPED_WEIGHTS)
    options = parser.parse_args()
    network = fit(list(lessons(options.data, Encoder(ModelSettings.from_environment()))))
    save_file(network.state_dict(), options.out / WEIGHTS_FILE)


if __name__ == "__main__":
    main()
