"""Agreement with raters on each rung, with the prompt and its article left out of the weights."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace

import numpy as np

from benchmarks.corpus import parser
from benchmarks.scoring.trials import Result, Trial, fold_assessor
from mlcore.task import Writing
from mlcore.training.prompts import ASAP
from mlcore.training.scoring.unseen import load_unseen
from mlcore.writing import writing_of


def results(trial: Trial, with_all_scores: bool) -> Iterator[tuple[str, Result]]:
    everyone = range(len(trial.scores))
    yield "no scores", trial.test([], everyone)
    if trial.criterion.scale.maximum <= 2:
        short = replace(trial, task=replace(trial.task, writing=Writing.SHORT_ANSWER))
        yield "no scores, set as short answer", short.test([], everyone)
    for count in (10, 30):
        yield from ((f"{count} scores", result) for result in trial.draws(count))
    if with_all_scores and trial.unseen.prompt.name in ASAP:
        yield from trial.folds()


def _line(name: str, row: str, found: Sequence[Result]) -> str:
    means = np.mean([astuple(result) for result in found], 0)
    return f"{name:22} {row:32}" + "".join(f"{mean:9.3f}" for mean in means)


def main() -> None:
    arguments = parser(__doc__, folds=True)
    arguments.add_argument("--all-scores", action="store_true", help="train on ASAP's folds too")
    options = arguments.parse_args()
    table: dict[tuple[str, str], list[Result]] = defaultdict(list)
    print(f"{'':55}      QWK coverage     bias beyond length")
    for name, unseen in load_unseen(options.data, options.work).items():
        task = unseen.prompt.task
        rows = defaultdict(list)
        for row, result in results(
            Trial(fold_assessor(options.work, unseen.fold), unseen, task), options.all_scores
        ):
            rows[row].append(result)
        groups = [
            "essays" if writing_of(task) is Writing.ESSAY else "short",
            *["ASAP"] * (name in ASAP),
        ]
        for row, found in rows.items():
            print(_line(name, row, found), flush=True)
            for group in groups:
                table[group, row] += found
    for (group, row), found in sorted(table.items()):
        print(_line(f"mean, {group}", row, found))


if __name__ == "__main__":
    main()
