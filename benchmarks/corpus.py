"""The options that the benchmarks share."""

import argparse
from pathlib import Path


def parser(description: str | None, *, folds: bool = False) -> argparse.ArgumentParser:
    """With `folds`, the benchmark needs the models that were trained with prompts left out."""
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    if folds:
        arguments.add_argument("--work", type=Path, required=True, help="the trained folds' folder")
    return arguments
