"""Zhang and Litman's five folds on ASAP 3 to 6."""

from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

from scipy.stats import ttest_rel

from benchmarks.corpus import parser
from benchmarks.paper import word_vectors
from benchmarks.paper.folds import Fold, Regime, run_fold, tokenise
from benchmarks.paper.network import CoAttentionNetwork, NetworkConfig, SelfAttentionNetwork
from mlcore.training.prompts import ASAP, FOLDS, load_prompts

PAPER = {"asap-3": 0.697, "asap-4": 0.809, "asap-5": 0.815, "asap-6": 0.812}
_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--vectors", type=Path, help="a GloVe-format file")
    arguments.add_argument("--encoder", default=_ENCODER, help="gives word vectors otherwise")
    arguments.add_argument("--baseline", action="store_true", help="run self-attention as well")
    arguments.add_argument("--prompts", nargs="+", choices=ASAP, default=ASAP)
    arguments.add_argument("--folds", type=int, choices=range(1, FOLDS + 1), default=FOLDS)
    arguments.add_argument("--epochs", type=int, default=100)
    arguments.add_argument("--padded", action="store_true", help="read blank sentences too")
    arguments.add_argument("--smoothing", type=float, default=0.9, help="0 for raw weights")
    arguments.add_argument("--bfloat16", action="store_true", help="faster, on CPUs that have it")
    arguments.add_argument("--processes", type=int, help="folds to run at once")
    options = arguments.parse_args()
    regime = Regime(options.epochs, options.padded, options.smoothing, options.bfloat16)
    prompts = load_prompts(options.data)
    tokens = {name: [tokenise(essay) for essay in prompts[name].essays] for name in options.prompts}
    wanted = sorted({w for essays in tokens.values() for e in essays for s in e for w in s})
    if options.vectors:
        vectors = word_vectors.from_glove(options.vectors, wanted)
    else:
        vectors = word_vectors.from_encoder(options.encoder, wanted, NetworkConfig.embedding)

    folds = [
        (name, Fold(prompts[name], run, essays, vectors))
        for name, essays in tokens.items()
        for run in range(options.folds)
    ]
    architectures = [CoAttentionNetwork, *([SelfAttentionNetwork] if options.baseline else [])]
    with get_context("spawn").Pool(options.processes) as pool:
        jobs = [(*fold, one, regime) for one in architectures for fold in folds]
        results = pool.starmap(run_fold, jobs, chunksize=1)
    ours, baseline = results[: len(folds)], results[len(folds) :]
    for number, name in enumerate(tokens):
        own = slice(number * options.folds, (number + 1) * options.folds)
        _report(name, PAPER[name], ours[own], baseline[own])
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
