"""Trains and tests a network on one of the paper's folds, with the settings of its Table 3."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import torch
from nltk.tokenize import NLTKWordTokenizer
from torch import nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from benchmarks.paper import word_vectors
from benchmarks.paper.network import (
    UNKNOWN,
    Batch,
    CoAttentionNetwork,
    Document,
    NetworkConfig,
    SelfAttentionNetwork,
    cut,
)
from mlcore.metrics import qwk
from mlcore.text import sentences
from mlcore.training.prompts import Prompt

_VOCABULARY = 4000
_BATCH = 100

Tokens = list[list[str]]
Architecture = type[CoAttentionNetwork] | type[SelfAttentionNetwork]


class Regime(NamedTuple):
    epochs: int
    padded: bool  # whether every essay has as many sentences as the longest
    smoothing: float  # the decay of the moving average of the weights that is evaluated
    bfloat16: bool


def tokenise(text: str) -> Tokens:
    """Cut into words in lower case, with one word for all numbers and one for each kind of name."""
    tokenizer = NLTKWordTokenizer()
    text = re.sub(r"\b\d[\d,.]*\d\b|\b\d\b", "0", re.sub(r"@([A-Z]+)\d*", r"\1_", text))
    return [tokenizer.tokenize(text[start:end].lower()) for start, end in sentences(text)]


class Fold:
    def __init__(
        self, prompt: Prompt, run: int, essays: list[Tokens], vectors: word_vectors.Vectors
    ) -> None:
        self.run, self.scale, self.scores = run, prompt.scale, prompt.column()
        self.train, self.select, self.test = prompt.split(run)
        counts = Counter(word for i in self.train for sentence in essays[i] for word in sentence)
        self.ids = {word: n for n, (word, _) in enumerate(counts.most_common(_VOCABULARY), 2)}
        self.vectors = vectors
        self.essays = [self._document(essay) for essay in essays]
        self.article = Batch.of([self._document(tokenise(prompt.task.articles[0]))])

    def _document(self, tokens: Tokens) -> Document:
        return cut([[self.ids.get(word, UNKNOWN) for word in s] for s in tokens])

    def _network(self, architecture: Architecture) -> nn.Module:
        width = len(next(iter(self.vectors.values())))
        table = torch.empty(len(self.ids) + 2, width).uniform_(-0.25, 0.25)
        for word in self.ids.keys() & self.vectors.keys():
            table[self.ids[word]] = torch.tensor(self.vectors[word])
        embedding = nn.Embedding(len(table), width, _weight=table)
        network = architecture(embedding, NetworkConfig(embedding=width))
        # As in the authors' code, the output starts at the mean score.
        mean = self.scale.to_unit(self.scores[self.train].mean())
        nn.init.constant_(network.output.bias, float(torch.tensor(mean).logit()))
        return network

    def _scores(self, network: nn.Module, chosen: Sequence[int], regime: Regime) -> torch.Tensor:
        longest = max(len(self.essays[i]) for i in self.train)
        batch = Batch.of([self.essays[i] for i in chosen], longest if regime.padded else 0)
        with torch.autocast("cpu", enabled=regime.bfloat16):
            scores: torch.Tensor = network(batch, self.article).score.float()
        return scores

    @torch.no_grad()
    def _agreement(self, network: nn.Module, chosen: Sequence[int], regime: Regime) -> float:
        shares = self._scores(network.eval(), chosen, regime).tolist()
        raw = [self.scale.from_unit(share) for share in shares]
        return qwk(self.scores[list(chosen)].tolist(), raw, self.scale) or 0.0

    def evaluate(self, architecture: Architecture, regime: Regime) -> tuple[float, float]:
        """Return the best epoch's QWK on the selection fold, and that epoch's on the test fold."""
        torch.manual_seed(self.run)
        shuffler = random.Random(self.run)
        network = self._network(architecture)
        optimiser = torch.optim.RMSprop(network.parameters(), lr=0.001, alpha=0.9, eps=1e-7)
        shares = torch.tensor([self.scale.to_unit(score) for score in self.scores]).float()
        # RMSprop leaves each epoch's last weights jittery, which would mislead the selection.
        average = get_ema_multi_avg_fn(regime.smoothing)  # type: ignore[no-untyped-call]
        smooth = AveragedModel(network, multi_avg_fn=average)
        best, state = -1.0, {}
        for _ in range(regime.epochs):
            network.train()
            order = shuffler.sample(self.train, len(self.train))
            for first in range(0, len(order), _BATCH):
                chosen = order[first : first + _BATCH]
                optimiser.zero_grad()
                errors = self._scores(network, chosen, regime) - shares[chosen]
                errors.square().mean().backward()  # type: ignore[no-untyped-call]
                optimiser.step()
                smooth.update_parameters(network)
            if (agreement := self._agreement(smooth, self.select, regime)) > best:
                best = agreement
                state = {name: value.clone() for name, value in smooth.module.state_dict().items()}
        network.load_state_dict(state)
        return best, self._agreement(network, self.test, regime)


def run_fold(name: str, fold: Fold, architecture: Architecture, regime: Regime) -> float:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    selected, tested = fold.evaluate(architecture, regime)
    print(f"  {name} {fold.run} {architecture.__name__}: {selected:.3f} {tested:.3f}", flush=True)
    return tested
