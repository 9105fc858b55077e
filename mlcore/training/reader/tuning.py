"""From labelled essays to an adapter file: hold out, train, then fit the rear verifier."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from mlcore.errors import CannotTrain
from mlcore.hub import ADAPTER_FILE, ModelSettings
from mlcore.locating.adapter import Adapter
from mlcore.locating.locator import Locator
from mlcore.locating.verification import Reading, RearVerifier
from mlcore.runtime.checkpoint import Checkpoint
from mlcore.runtime.transformer import on_all_cores
from mlcore.runtime.weights import Arrays
from mlcore.task import Requirement
from mlcore.training.reader.calibration import fit_verifier
from mlcore.training.reader.corpus import (
    PUPILS_TASKS,
    Case,
    fairytale_cases,
    model_written_cases,
    pupils_cases,
    school_cases,
    sed_cases,
)
from mlcore.training.reader.holdout import hold_out
from mlcore.training.reader.loop import Recipe, train
from mlcore.training.reader.mix import lessons
from mlcore.training.reader.network import Network
from mlcore.training.reader.targets import labelled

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
        for labels in sorted(PUPILS_TASKS.glob("*.txt")):
            cases += pupils_cases(data, labels)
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
    checkpoint, random = Checkpoint(settings.reader), Random(recipe.seed)
    current = None if fresh else Adapter.load(settings.weights_file(ADAPTER_FILE))
    fits = current and current.fingerprint == checkpoint.fingerprint
    network = Network(checkpoint)
    network.add_adapter(recipe.seed, current.tensors if current and fits else None)
    epochs = [
        [labelled(network.cutter, lesson, random) for lesson in lessons(training, random)]
        for _ in range(recipe.epochs)
    ]
    train(network.to(settings.torch_device()), epochs, recipe, out / CHECKPOINT_FILE)
    calibrated(checkpoint, network.tensors(), held_out, settings).save(out / ADAPTER_FILE)
    (out / CHECKPOINT_FILE).unlink()
    return out / ADAPTER_FILE


def calibrated(
    checkpoint: Checkpoint, tensors: Arrays, held_out: Sequence[Case], settings: ModelSettings
) -> Adapter:
    """The adapter, with a rear verifier fitted to the reader as it will run: in eight bits."""
    never_sure = RearVerifier(sure_yes=2)  # so that it reads every passage
    adapter = Adapter(checkpoint.name, checkpoint.fingerprint, tensors, never_sure)
    readings = read_cases(Locator(settings, adapter), held_out)
    verifier = fit_verifier(readings, [bool(case.answer) for case in held_out])
    _report(held_out, readings, verifier)
    return replace(adapter, verifier=verifier)


def read_cases(locator: Locator, cases: Sequence[Case]) -> list[Reading]:
    """For each case, the reading likeliest to hold an answer. Phrasings take turns."""

    def read(at: int) -> Reading:
        case = cases[at]
        requirement = Requirement(case.phrasings[at % len(case.phrasings)])
        readings = locator.read_clauses(requirement, case.instructions, case.clauses)
        return min(readings, key=lambda one: one.difference)

    return on_all_cores(read, range(len(cases)))


def _report(cases: Sequence[Case], readings: Sequence[Reading], verifier: RearVerifier) -> None:
    right = Counter(
        case.source
        for case, reading in zip(cases, readings, strict=True)
        if (verifier.confidence(reading) > 0.5) == bool(case.answer)
    )
    for source, count in Counter(case.source for case in cases).items():
        logger.info("Held-out accuracy on %d %s: %.3f", count, source, right[source] / count)
