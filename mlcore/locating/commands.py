"""`sourcemark locate` and `sourcemark tune-locator`."""

import argparse
import json
import logging
import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.progress import track

from mlcore.errors import CannotTrain, ModelUnavailable
from mlcore.hub import ModelSettings
from mlcore.locating.squad import BadSquadFile, read_squad
from mlcore.task import Requirement

_BATCH = 32  # enough to keep every core busy between steps of the progress bar


def locate_main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="sourcemark locate",
        description='Prints {"<id>": "<answer text, or empty>"} for each question in a file.',
    )
    parser.add_argument("file", type=Path, metavar="FILE.json", help="in SQuAD 2.0 form")
    path = parser.parse_args(argv).file
    try:
        records = read_squad(path, labelled=False)
        from mlcore.locating.locator import Locator  # slow, so a bad file is reported first

        locator = Locator(ModelSettings.from_environment())
    except (BadSquadFile, ModelUnavailable) as error:
        print(error, file=sys.stderr)
        return 1
    print(f"Reading with {locator.name}", file=sys.stderr)
    found = {}
    batches = [records[first : first + _BATCH] for first in range(0, len(records), _BATCH)]
    for batch in track(batches, "Locating", console=Console(stderr=True), transient=True):
        answers = locator.answer([(Requirement(one.question), one.essay) for one in batch])
        for record, answer in zip(batch, answers, strict=True):
            found[record.id] = record.essay[answer.start : answer.end] if answer.answered else ""
    print(json.dumps(found, indent=2))
    return 0


def tune_main(argv: Sequence[str]) -> int:
    options = _tune_parser().parse_args(argv)
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("mlcore.locating").setLevel(logging.INFO)
    from mlcore.locating.training import Recipe
    from mlcore.locating.tuning import gather, tune

    settings = ModelSettings.from_environment()
    settings = replace(settings, reader=options.reader or settings.reader)
    recipe = Recipe(options.epochs, options.learning_rate, options.seed)
    try:
        cases = gather(options.files, options.data)
        print(tune(settings, cases, recipe, options.out, fresh=options.fresh))
    except (BadSquadFile, CannotTrain, ModelUnavailable) as error:
        print(error, file=sys.stderr)
        return 1
    except OSError as error:
        print(f"Could not write to {options.out}: {error.strerror}.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped. Run the same command to resume.", file=sys.stderr)
        return 130
    print(f"To use it, set SOURCEMARK_WEIGHTS_DIR={options.out.resolve()}", file=sys.stderr)
    return 0


def _tune_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sourcemark tune-locator",
        description="Tunes the locator's adapter on your SQuAD 2.0 files and the built-in "
        "model-written tasks. If it is stopped, the same command resumes it.",
    )
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE.json", help="such as exported corrections")
    add("--out", required=True, type=Path, metavar="DIR", help="the weights folder to write to")
    add("--data", type=Path, metavar="DIR", help="a folder that holds sed/ and fairytaleqa/")
    add("--fresh", action="store_true", help="start from the bare reader, not the adapter in use")
    add("--reader", metavar="NAME", help="an encoder's name or folder (default: the one in use)")
    add("--epochs", type=_above_zero(int), default=1, help="default: %(default)s")
    add("--learning-rate", type=_above_zero(float), default=3e-4, help="default: %(default)s")
    add("--seed", type=int, default=0, help="default: %(default)s")
    return parser


def _above_zero(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < kind(text) < math.inf:
            raise argparse.ArgumentTypeError(f"{text} is not a number above zero")
        return kind(text)

    return number
