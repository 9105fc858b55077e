"""The locator on the development files, full-length essays and hard cases, with 95% intervals.

python -m benchmarks.locator_accuracy --data DIR [--float32] [--sets NAME...]
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from benchmarks import corpus
from mlcore.encoding.encoder import Encoder
from mlcore.findings import Answer
from mlcore.hub import ModelSettings
from mlcore.locating.locator import Asked, Locator
from mlcore.locating.metrics import overlap_f1
from mlcore.locating.squad import Record, read_squad
from mlcore.locating.step import asked_of
from mlcore.task import Requirement, Task
from mlcore.text import Doc
from mlcore.training.reader.corpus import Case, pupils_cases, written_cases

FILES = ("requirements-dev.json", "sed/dev.json", "sed/dev-clean.json")
SETS = (*FILES, "full-length", "hard-cases")
_HERE = Path(__file__).parent


def labelled(cases: Iterable[Case]) -> Iterator[tuple[Record, Task]]:
    for case in cases:
        meant = Doc(case.essay).clauses[case.answer.start : case.answer.stop]
        span = (meant[0].start, meant[-1].end) if meant else None
        task = Task(f"{case.instructions}\n{case.stimulus}".strip())
        yield Record(case.task, case.essay, case.phrasings[0], span), task


def examples(name: str, data: Path) -> list[tuple[Record, Task]]:
    if name == "full-length":
        return list(labelled(pupils_cases(data, _HERE / "locator_full_length.txt")))
    if name == "hard-cases":
        return list(labelled(written_cases(_HERE / "locator_hard_cases.txt")))
    return [(record, Task("")) for record in read_squad(data / name)]


def as_in_grading(given: Sequence[tuple[Record, Task]], encoder: Encoder) -> list[Asked]:
    """The encoder chooses which passages of a long essay are read."""
    docs = {record.essay: Doc(record.essay) for record, _ in given}
    meaning = {text: encoder.encode_docs([doc])[0].meaning for text, doc in docs.items()}
    return [
        asked_of(Requirement(one.question), docs[one.essay], task, meaning[one.essay], encoder)
        for one, task in given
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


def main() -> None:
    parser = corpus.parser(__doc__)
    parser.add_argument("--float32", action="store_true", help="read without eight bits")
    parser.add_argument("--sets", nargs="+", default=SETS, choices=SETS)
    options = parser.parse_args()
    settings = ModelSettings.from_environment()
    locator = Locator(settings, int8=not options.float32)
    print(locator.name, locator.verifier)
    for name in options.sets:
        given = examples(name, options.data)
        if name == "full-length":
            asked = as_in_grading(given, Encoder(settings))
        else:
            asked = [Asked(Requirement(one.question), Doc(one.essay), task) for one, task in given]
        answers = locator.answer(asked)
        records = [record for record, _ in given]
        print(f"{name} ({len(records)}): {scores(records, answers)}")
        print(f"  {certainty(records, answers)}", flush=True)


if __name__ == "__main__":
    main()
