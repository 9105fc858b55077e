"""Builds an adapter for the small reader: a large teacher learns the labels, and teaches it.

python -m mlcore.training.reader.distilling --data DIR --out FOLDER
"""

import argparse
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from mlcore.hub import ADAPTER_FILE, SMALL_DEBERTA, ModelSettings
from mlcore.runtime.checkpoint import Checkpoint
from mlcore.training.reader.corpus import Case
from mlcore.training.reader.holdout import hold_out
from mlcore.training.reader.loop import Recipe, train
from mlcore.training.reader.mix import Lesson, lessons
from mlcore.training.reader.network import Network
from mlcore.training.reader.pairs import unlabelled
from mlcore.training.reader.targets import Target, labelled, taught
from mlcore.training.reader.tuning import calibrated, gather

TEACHER = "cross-encoder/nli-deberta-v3-large"
TEACHING = Recipe(epochs=3, learning_rate=1.5e-5, batch=32)
LEARNING = Recipe(epochs=4, learning_rate=6e-4, batch=96)
PAIRS = 130_000
_LABELLED_ROUNDS = 4


def teachers_lessons(cases: Sequence[Case]) -> list[list[Lesson]]:
    random = Random(1)
    return [lessons(cases, random) for _ in range(TEACHING.epochs)]


def students_lessons(cases: Sequence[Case], held_out: Sequence[Case], data: Path) -> list[Lesson]:
    random = Random(2)
    found = unlabelled(cases, held_out, data, PAIRS, random)
    found += [lesson for _ in range(_LABELLED_ROUNDS) for lesson in lessons(cases, random)]
    return random.sample(found, len(found))


def train_teacher(teacher: Network, epochs: Sequence[Sequence[Lesson]], recipe: Recipe) -> None:
    random = Random(recipe.seed)
    targets = [[labelled(teacher.cutter, one, random) for one in epoch] for epoch in epochs]
    train(teacher, targets, recipe)


def train_student(student: Network, targets: Sequence[Target], recipe: Recipe) -> None:
    student.add_adapter(recipe.seed)
    train(student, [targets] * recipe.epochs, recipe)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, metavar="DIR")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    options = parser.parse_args()
    settings = replace(ModelSettings.from_environment(), reader=SMALL_DEBERTA)
    options.out.mkdir(parents=True, exist_ok=True)
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("mlcore.training").setLevel(logging.INFO)
    cases, held_out = hold_out(gather([], options.data))
    teacher = Network(Checkpoint(TEACHER)).to(settings.torch_device())
    train_teacher(teacher, teachers_lessons(cases), TEACHING)
    targets = list(taught(teacher, students_lessons(cases, held_out, options.data), Random(3)))
    del teacher
    checkpoint = Checkpoint(settings.reader)
    student = Network(checkpoint).to(settings.torch_device())
    train_student(student, targets, LEARNING)
    calibrated(checkpoint, student.tensors(), held_out, settings).save(options.out / ADAPTER_FILE)


if __name__ == "__main__":
    main()
