"""Trains the topic network on every prompt, and again with each fold of prompts left out."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from mlcore.encoding.encoder import Encoder
from mlcore.flags.topic import WEIGHTS_FILE, TopicNetwork
from mlcore.hub import ModelSettings
from mlcore.training.descent import descend
from mlcore.training.encoder import corpora
from mlcore.training.prompts import FOLDS
from mlcore.training.topic.mixtures import Mixture, mixtures
from mlcore.training.topic.topics import read_topics

_EPOCHS, _BATCH = 3, 64
_FALSE_ALARM_COST = 3.0  # a sentence wrongly set aside costs its writer marks
_NOISE = 0.3  # standard deviations; a new article moves each clue's level


def fit(texts: Sequence[Mixture]) -> TopicNetwork:
    torch.manual_seed(0)
    network, random = TopicNetwork(), Random(0)
    clues = torch.from_numpy(np.vstack([text.clues for text in texts]))
    network.centre, network.spread = clues.mean(0), clues.std(0)
    by_length: dict[int, list[Mixture]] = defaultdict(list)  # so that none needs padding
    for text in texts:
        by_length[len(text.clues)].append(text)
    batches = [
        shuffled[first : first + _BATCH]
        for _ in range(_EPOCHS)
        for shuffled in (random.sample(alike, len(alike)) for alike in by_length.values())
        for first in range(0, len(shuffled), _BATCH)
    ]
    random.shuffle(batches)

    def loss(batch: Sequence[Mixture]) -> Tensor:
        clues = torch.from_numpy(np.stack([text.clues for text in batch]))
        strange = torch.from_numpy(np.stack([text.strange for text in batch]))
        odds = network(clues + _NOISE * network.spread * torch.randn_like(clues[:, :1]))
        losses = nn.functional.softplus(odds.where(~strange, -odds))
        return losses.where(strange, _FALSE_ALARM_COST * losses).mean(1).sum() / _BATCH

    optimiser = torch.optim.AdamW(network.parameters(), 1e-2, weight_decay=0.05, fused=True)
    descend(optimiser, batches, loss)
    return network.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--work", type=Path, required=True, help="where the weights go")
    options = parser.parse_args()
    tasks = corpora.tasks_of(corpora.scored_prompts(options.data))
    encoder = Encoder(ModelSettings.from_environment())
    topics = list(read_topics(corpora.read_essays(options.data), tasks, encoder))
    texts = [text for host in topics for text in mixtures(host, topics)]
    for fold in ("all", *range(FOLDS)):
        (folder := options.work / str(fold)).mkdir(parents=True, exist_ok=True)
        network = fit([text for text in texts if fold not in text.folds])
        save_file(network.state_dict(), folder / WEIGHTS_FILE)


if __name__ == "__main__":
    main()
