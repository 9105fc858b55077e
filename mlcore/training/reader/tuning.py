"""From labelled essays to an adapter file: hold out, train, then fit the rear verifier."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mlcore.errors import CannotTrain
from mlcore.hub import ModelSettings
from mlcore.locating.adapter import ADAPTER_FILE, Adapter
from mlcore.locating.network import Reader
from mlcore.locating.quantisation import place
from mlcore.locating.questions import normalise
from mlcore.locating.reading import read
from mlcore.locating.verification import Reading, RearVerifier
from mlcore.training.reader.calibration import fit_verifier
from mlcore.training.reader.corpus import (
    Case,
    fairytale_cases,
    model_written_cases,
    school_cases,
    sed_cases,
)
from mlcore.training.reader.holdout import hold_out
from mlcore.training.reader.loop import Recipe, train

logger = logging.getLogger(__name__)

CHECKPOINT_FILE = "locator-checkpoint.safetensors"


def gather(school_files: Sequence[Path], data: Path | None) -> list[Case]:
    """The model-written tasks always take part, so that a school's tuning does not undo them."""
    cases = [case for path in school_files for case in school_cases(path)]
    if school_files and not cases:
        raise CannotTrain("There are no questions in the files to tune on.")
    if data:
        cases += sed_cases(data / "sed" / "train.json")
        cases += fairytale_cases(data / "fairytaleqa")
    return [case for case in (*cases, *model_written_cases()) if case.clauses]


def tune(
    settings: ModelSettings, cases: Sequence[Case], recipe: Recipe, out: Path, *, fresh: bool
) -> Path:
    """Goes on from the adapter in use if it fits the reader, unless `fresh`."""
    training, held_out = hold_out(cases)
    if not training or len({bool(case.answer) for case in held_out}) < 2:
        raise CannotTrain("There are too few answered and unanswered examples to hold some out.")
    for name, part in (("Training on", training), ("Holding out", held_out)):
        counts = Counter(case.source for case in part)
        logger.info("%s %s", name, ", ".join(f"{n} {source}" for source, n in counts.items()))
    out.mkdir(parents=True, exist_ok=True)
    device = settings.torch_device()
    reader = Reader(settings.reader).to(device)
    current = None if fresh else Adapter.load(settings.weights_file(ADAPTER_FILE))
    start = current.tensors if current and current.fits(reader) else None
    tensors = train(reader, training, recipe, out / CHECKPOINT_FILE, start)
    adapter = Adapter(settings.reader, reader.fingerprint, tensors, RearVerifier())

    reader = Reader(settings.reader)  # as it will be used: merged and quantised
    adapter.merge_into(reader)
    place(reader, device)
    readings = read_cases(reader, held_out)
    verifier = fit_verifier(readings, [bool(case.answer) for case in held_out])
    _report(held_out, readings, verifier)
    replace(adapter, verifier=verifier).save(out / ADAPTER_FILE)
    (out / CHECKPOINT_FILE).unlink()
    return out / ADAPTER_FILE


def read_cases(reader: Reader, cases: Sequence[Case]) -> list[Reading]:
    """For each case, the window likeliest to hold an answer. Phrasings take turns."""
    asked = [
        (normalise(case.phrasings[i % len(case.phrasings)]), case.clauses)
        for i, case in enumerate(cases)
    ]
    return [min(windows, key=lambda one: one.difference) for windows in read(reader, asked)]


def _report(cases: Sequence[Case], readings: Sequence[Reading], verifier: RearVerifier) -> None:
    right = Counter(
        case.source
        for case, reading in zip(cases, readings, strict=True)
        if (verifier.confidence(reading) > 0.5) == bool(case.answer)
    )
    for source, count in Counter(case.source for case in cases).items():
        logger.info("Held-out accuracy on %d %s: %.3f", count, source, right[source] / count)
