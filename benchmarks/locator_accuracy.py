"""The locator on the three development files, with 95% intervals.

python -m benchmarks.locator_accuracy --data DIR [--ablations] [--float32]
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from benchmarks import corpus
from mlcore.findings import Answer
from mlcore.hub import ModelSettings
from mlcore.locating.locator import Asked, Locator
from mlcore.locating.metrics import overlap_f1
from mlcore.locating.response import respond
from mlcore.locating.squad import Record, read_squad
from mlcore.locating.verification import Reading, RearVerifier
from mlcore.task import Requirement
from mlcore.text import Doc, Span
from mlcore.training.reader.calibration import fit_verifier
from mlcore.training.reader.holdout import hold_out
from mlcore.training.reader.tuning import gather, read_cases

FILES = ("requirements-dev.json", "sed/dev.json", "sed/dev-clean.json")
Read = list[tuple[list[Reading], list[Span]]]


def read_all(locator: Locator, records: Sequence[Record], *, as_typed: bool = False) -> Read:
    return locator.read(
        [Asked(Requirement(r.question, r.question * as_typed), Doc(r.essay)) for r in records]
    )


def with_interval(values: ArrayLike, records: Sequence[Record]) -> str:
    """Bootstraps over questions, as SED asks each of an essay with and without its answer."""
    _, question = np.unique([record.question for record in records], return_inverse=True)
    sums, counts = np.bincount(question, np.asarray(values, float)), np.bincount(question)
    draws = np.random.default_rng(0).integers(len(sums), size=(2000, len(sums)))
    low, high = np.quantile(sums[draws].sum(1) / counts[draws].sum(1), [0.025, 0.975])
    return f"{sums.sum() / counts.sum():.3f} ({low:.2f}–{high:.2f})"


def scores(records: Sequence[Record], answers: Sequence[Answer]) -> str:
    right, f1 = [], []
    for record, answer in zip(records, answers, strict=True):
        gold = record.essay[slice(*record.span)] if record.span else ""
        right.append(answer.answered == bool(gold))
        f1.append(overlap_f1(record.essay[answer.start : answer.end] * answer.answered, gold))
    return f"accuracy {with_interval(right, records)}  F1 {with_interval(f1, records)}"


def certainty(records: Sequence[Record], answers: Sequence[Answer]) -> str:
    gold = np.array([record.span is not None for record in records])
    said, unsure, confidence = (
        np.array([getattr(answer, field) for answer in answers])
        for field in ("answered", "unsure", "confidence")
    )
    no, yes = ~said & ~unsure, said & ~unsure
    gaps = np.bincount((confidence * 10).astype(int).clip(max=9), confidence - gold)
    return (
        f"check this {unsure.mean():.1%}  wrong sure no {gold[no].sum()}/{no.sum()}  "
        f"wrong sure yes {(~gold[yes]).sum()}/{yes.sum()}  "
        f"calibration error {abs(gaps).sum() / len(gold):.3f}"
    )


def decide(read: Read, verifier: RearVerifier) -> list[Answer]:
    return [respond(readings, clauses, verifier) for readings, clauses in read]


def single_verifiers(locator: Locator, data: Path) -> dict[str, RearVerifier]:
    """Each verifier alone, its threshold fitted on the slice that tuning held out."""
    _, cases = hold_out(gather([], data))
    readings, answered = read_cases(locator.reader, cases), [bool(c.answer) for c in cases]
    return {
        "no front verifier": fit_verifier(readings, answered, front=False),
        "no threshold verifier": fit_verifier(readings, answered, threshold=False),
    }


def main() -> None:
    parser = corpus.parser(__doc__)
    parser.add_argument("--ablations", action="store_true", help="normalisation and each verifier")
    parser.add_argument("--float32", action="store_true", help="also read without int8")
    parser.add_argument("--files", nargs="+", default=FILES, help="default: all three")
    options = parser.parse_args()
    settings = ModelSettings.from_environment()
    locator = Locator(settings)
    print(locator.name, locator.verifier)
    verifiers = single_verifiers(locator, options.data) if options.ablations else {}
    exact = Locator(settings, int8=False) if options.float32 else None
    for name in options.files:
        records = read_squad(options.data / name)
        read = read_all(locator, records)
        variants = {"as shipped": decide(read, locator.verifier)}
        variants |= {variant: decide(read, verifier) for variant, verifier in verifiers.items()}
        if options.ablations and name == FILES[0]:  # SED was published already normalised
            typed = read_all(locator, records, as_typed=True)
            variants["no normalisation"] = decide(typed, locator.verifier)
        if exact:
            variants["float32"] = decide(read_all(exact, records), exact.verifier)
        print(f"{name}: {certainty(records, variants['as shipped'])}")
        for variant, answers in variants.items():
            print(f"  {variant:22} {scores(records, answers)}", flush=True)


if __name__ == "__main__":
    main()
