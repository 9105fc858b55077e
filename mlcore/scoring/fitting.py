"""Running and training a network on essays."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from mlcore.scoring.network import Batch, Document

_BATCH = 32
_LEARNING_RATE = 2e-3


@dataclass(frozen=True)
class Lesson:
    """Essays on one article, with their scores from 0 to 1."""

    article: Batch
    essays: Sequence[Document]
    scores: Sequence[float]


class Prediction(NamedTuple):
    score: float
    attention: list[float]


@torch.inference_mode()
def run(network: nn.Module, essays: Sequence[Document], article: Batch) -> list[Prediction]:
    network.eval()
    predictions = {}
    order = sorted(range(len(essays)), key=lambda index: len(essays[index]))
    for first in range(0, len(order), 2 * _BATCH):
        chosen = order[first : first + 2 * _BATCH]
        scores, attention = network(Batch.of([essays[i] for i in chosen]), article)
        for index, score, weights in zip(chosen, scores.tolist(), attention.tolist(), strict=True):
            predictions[index] = Prediction(score, weights[: len(essays[index])])
    return [predictions[index] for index in range(len(essays))]


def predict(network: nn.Module, essays: Sequence[Document], article: Batch) -> NDArray[np.float64]:
    return np.array([prediction.score for prediction in run(network, essays, article)])


def fit(
    network: nn.Module,
    lessons: Sequence[Lesson],
    epochs: int,
    progress: Callable[[float], None] = lambda share: None,
) -> None:
    """Train in place. Ending on the mean of the later weights needs no essays to select on."""
    shuffler = random.Random(0)
    optimiser = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, fused=True)
    # Teachers differ in severity. With several prompts, the network need not learn whose is whose.
    severity = torch.zeros(len(lessons))
    steps = [step for _ in range(epochs) for step in _epoch(lessons, shuffler)]
    mean = [torch.zeros_like(parameter) for parameter in network.parameters()]
    network.train()
    for done, (number, chosen) in enumerate(steps, 1):
        lesson = lessons[number]
        scores = network(Batch.of([lesson.essays[i] for i in chosen]), lesson.article).score
        errors = scores - torch.tensor([lesson.scores[i] for i in chosen], dtype=torch.float32)
        optimiser.zero_grad()
        (errors - (severity[number] - severity.mean())).square().mean().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        with torch.no_grad():
            severity[number] += 0.1 * (errors.mean() - severity[number])
            for average, parameter in zip(mean, network.parameters(), strict=True):
                average.lerp_(parameter, 1 / max(1, done - len(steps) // 2))
        progress(done / len(steps))
    nn.utils.vector_to_parameters(nn.utils.parameters_to_vector(mean), network.parameters())
    network.eval()


def _epoch(lessons: Sequence[Lesson], shuffler: random.Random) -> list[tuple[int, list[int]]]:
    steps = []
    for number, lesson in enumerate(lessons):
        order = shuffler.sample(range(len(lesson.essays)), len(lesson.essays))
        steps += [(number, order[first : first + _BATCH]) for first in range(0, len(order), _BATCH)]
    shuffler.shuffle(steps)
    return steps
