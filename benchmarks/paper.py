"""Zhang and Litman's five folds on ASAP 3 to 6, with the settings of their Table 3."""

import random
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import torch
from nltk.tokenize import NLTKWordTokenizer
from scipy.stats import ttest_rel
from torch import nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from benchmarks import word_vectors
from benchmarks.corpus import ASAP, FOLDS, Prompt, load_prompts, parser
from mlcore.hub import ModelSettings
from mlcore.metrics import qwk
from mlcore.scoring.encoder import Encoder
from mlcore.scoring.fitting import predict
from mlcore.scoring.network import (
    Batch,
    CoAttentionNetwork,
    Document,
    NetworkConfig,
    SelfAttentionNetwork,
    cut,
)
from mlcore.text import sentences

PAPER = {"asap-3": 0.697, "asap-4": 0.809, "asap-5": 0.815, "asap-6": 0.812}
_VOCABULARY = 4000
_EPOCHS = 100
_BATCH = 100
_UNKNOWN = 0

Tokens = list[list[str]]
Architecture = type[CoAttentionNetwork] | type[SelfAttentionNetwork]


class Regime(NamedTuple):
    patience: int
    smoothing: float  # the decay of the moving average of the weights that is evaluated
    bfloat16: bool


def tokenise(text: str) -> Tokens:
    tokenizer = NLTKWordTokenizer()
    return [tokenizer.tokenize(text[start:end].lower()) for start, end in sentences(text)]


class Fold:
    def __init__(
        self, prompt: Prompt, run: int, essays: list[Tokens], vectors: word_vectors.Vectors
    ) -> None:
        self.run, self.scale, self.scores = run, prompt.scale, prompt.column()
        self.train, self.select, self.test = prompt.split(run)
        counts = Counter(word for i in self.train for sentence in essays[i] for word in sentence)
        self.ids = {word: n for n, (word, _) in enumerate(counts.most_common(_VOCABULARY), 1)}
        self.vectors = vectors
        self.essays = [self._document(essay) for essay in essays]
        self.article = Batch.of([self._document(tokenise(prompt.task.articles[0]))])

    def _document(self, tokens: Tokens) -> Document:
        return cut([[self.ids.get(word, _UNKNOWN) for word in s] for s in tokens])

    def _network(self, architecture: Architecture) -> nn.Module:
        width = len(next(iter(self.vectors.values())))
        table = torch.empty(len(self.ids) + 1, width).uniform_(-0.25, 0.25)
        for word in self.ids.keys() & self.vectors.keys():
            table[self.ids[word]] = self.vectors[word]
        embedding = nn.Embedding(len(table), width, _weight=table)
        network = architecture(embedding, NetworkConfig(embedding=width))
        # As in the authors' code, the output starts at the mean score.
        mean = self.scale.to_unit(self.scores[self.train].mean())
        nn.init.constant_(network.output.bias, float(torch.tensor(mean).logit()))
        return network

    def _agreement(self, network: nn.Module, chosen: Sequence[int]) -> float:
        shares = predict(network, [self.essays[i] for i in chosen], self.article)
        raw = [self.scale.from_unit(share) for share in shares]
        return qwk(self.scores[list(chosen)].tolist(), raw, self.scale) or 0.0

    def evaluate(self, architecture: Architecture, regime: Regime) -> float:
        """The test fold's QWK at the epoch that did best on the selection fold."""
        torch.manual_seed(self.run)
        shuffler = random.Random(self.run)
        network = self._network(architecture)
        optimiser = torch.optim.RMSprop(network.parameters(), lr=0.001, alpha=0.9, eps=1e-7)
        shares = torch.tensor([self.scale.to_unit(score) for score in self.scores]).float()
        # RMSprop leaves each epoch's last weights jittery, which would mislead early stopping.
        average = get_ema_multi_avg_fn(regime.smoothing)  # type: ignore[no-untyped-call]
        smooth = AveragedModel(network, multi_avg_fn=average)
        best, best_epoch, state = -1.0, 0, {}
        for epoch in range(_EPOCHS):
            network.train()
            order = shuffler.sample(self.train, len(self.train))
            for first in range(0, len(order), _BATCH):
                chosen = order[first : first + _BATCH]
                with torch.autocast("cpu", enabled=regime.bfloat16):
                    output = network(Batch.of([self.essays[i] for i in chosen]), self.article)
                optimiser.zero_grad()
                (output.score.float() - shares[chosen]).square().mean().backward()
                optimiser.step()
                smooth.update_parameters(network)
            if (agreement := self._agreement(smooth, self.select)) > best:
                best, best_epoch = agreement, epoch
                state = {name: value.clone() for name, value in smooth.module.state_dict().items()}
            if epoch - best_epoch >= regime.patience:
                break
        network.load_state_dict(state)
        return self._agreement(network, self.test)


def run_folds(folds: list[Fold], architecture: Architecture, regime: Regime) -> list[float]:
    results = []
    for fold in folds:
        started = time.process_time()
        results.append(fold.evaluate(architecture, regime))
        seconds = time.process_time() - started
        print(f"  {architecture.__name__} {fold.run}: {results[-1]:.3f}, {seconds:.0f} CPU s")
    return results


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--vectors", type=Path, help="a GloVe-format file")
    arguments.add_argument("--baseline", action="store_true", help="run self-attention as well")
    arguments.add_argument("--prompts", nargs="+", choices=ASAP, default=ASAP)
    arguments.add_argument("--folds", type=int, choices=range(1, FOLDS + 1), default=FOLDS)
    arguments.add_argument("--patience", type=int, default=8, help="epochs without a gain")
    arguments.add_argument("--smoothing", type=float, default=0.9, help="0 for raw weights")
    arguments.add_argument("--bfloat16", action="store_true", help="faster, on CPUs that have it")
    options = arguments.parse_args()
    regime = Regime(options.patience, options.smoothing, options.bfloat16)
    torch.set_flush_denormal(True)
    prompts = load_prompts(options.data)
    tokens = {name: [tokenise(essay) for essay in prompts[name].essays] for name in options.prompts}
    wanted = sorted({w for essays in tokens.values() for e in essays for s in e for w in s})
    if options.vectors:
        vectors = word_vectors.from_glove(options.vectors, wanted)
    else:
        encoder = Encoder(ModelSettings.from_environment())
        vectors = word_vectors.from_encoder(encoder, wanted, NetworkConfig.embedding)

    ours: list[float] = []
    baseline: list[float] = []
    for name, essays in tokens.items():
        folds = [Fold(prompts[name], run, essays, vectors) for run in range(options.folds)]
        ours += run_folds(folds, CoAttentionNetwork, regime)
        if options.baseline:
            baseline += run_folds(folds, SelfAttentionNetwork, regime)
        _report(name, PAPER[name], ours[-len(folds) :], baseline[-len(folds) :])
    _report("mean", fmean(PAPER[name] for name in tokens), ours, baseline)


def _report(name: str, paper: float, ours: list[float], baseline: list[float]) -> None:
    line = f"{name}: co-attention {fmean(ours):.3f} (paper {paper:.3f})"
    if baseline:
        line += f", self-attention {fmean(baseline):.3f}"
    if len(baseline) > 1:
        line += f", paired t-test p = {ttest_rel(ours, baseline).pvalue:.3f}"
    print(line)


if __name__ == "__main__":
    main()
