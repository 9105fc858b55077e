"""`sourcemark tune-locator`."""

import argparse
import logging
import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from mlcore.errors import CannotTrain, ModelUnavailable
from mlcore.hub import ModelSettings
from mlcore.locating.squad import BadSquadFile


def tune_main(argv: Sequence[str]) -> int:
    options = _tune_parser().parse_args(argv)
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("mlcore.training").setLevel(logging.INFO)
    from mlcore.training.reader.loop import Recipe
    from mlcore.training.reader.tuning import gather, tune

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
