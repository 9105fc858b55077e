"""The locator on the three development files, with 95% intervals.

python -m benchmarks.locator_accuracy --data DIR [--ablations]
"""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from benchmarks import corpus
from mlcore.findings import Answer
from mlcore.hub import ModelSettings
from mlcore.locating.adapter import ADAPTER_FILE, Adapter
from mlcore.locating.calibration import fit_verifier
from mlcore.locating.holdout import hold_out
from mlcore.locating.locator import Locator
from mlcore.locating.metrics import overlap_f1
from mlcore.locating.response import respond
from mlcore.locating.squad import Record, read_squad
from mlcore.locating.tuning import gather, read_cases
from mlcore.locating.verification import Reading, RearVerifier
from mlcore.task import Requirement
from mlcore.text import Span

FILES = ("requirements-dev.json", "sed/dev.json", "sed/dev-clean.json")
Read = list[tuple[list[Reading], list[Span]]]


def read_all(locator: Locator, records: Sequence[Record], *, as_typed: bool = False) -> Read:
    return [
        locator.read(Requirement(r.question, r.question if as_typed else ""), r.essay)
        for r in records
    ]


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


def other_locators(settings: ModelSettings, fingerprint: str) -> Iterator[tuple[str, Locator]]:
    with tempfile.TemporaryDirectory() as folder:
        Adapter(settings.reader, fingerprint, {}, RearVerifier()).save(Path(folder, ADAPTER_FILE))
        yield "untuned", Locator(replace(settings, weights=Path(folder)))
    yield "float32", Locator(settings, int8=False)


def main() -> None:
    parser = corpus.parser(__doc__)
    parser.add_argument("--ablations", action="store_true")
    options = parser.parse_args()
    files = {name: read_squad(options.data / name) for name in FILES}
    settings = ModelSettings.from_environment()
    locator = Locator(settings)
    print(locator.name, locator.verifier)

    def report(variant: str, name: str, answers: Sequence[Answer]) -> None:
        print(f"{variant:22} {name:22} {scores(files[name], answers)}", flush=True)

    verifiers = single_verifiers(locator, options.data) if options.ablations else {}
    for name, records in files.items():
        read = read_all(locator, records)
        report("tuned", name, answers := decide(read, locator.verifier))
        print(f"{'':45} {certainty(records, answers)}")
        for variant, verifier in verifiers.items():
            report(variant, name, decide(read, verifier))
    if options.ablations:
        typed = FILES[0]  # SED's questions were published already normalised
        read = read_all(locator, files[typed], as_typed=True)
        report("no normalisation", typed, decide(read, locator.verifier))
        for variant, other in other_locators(settings, locator.reader.fingerprint):
            for name, records in files.items():
                report(variant, name, decide(read_all(other, records), other.verifier))


if __name__ == "__main__":
    main()
