"""Scored essays: DIR/{long,prompts}/NAME/{article.txt, prompt.txt, scale.json, essays.csv}."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mlcore.task import Scale, Task

ASAP = ("asap-3", "asap-4", "asap-5", "asap-6")
FOLDS = 5


@dataclass(frozen=True)
class Prompt:
    name: str
    task: Task
    scale: Scale
    rows: list[dict[str, str]]

    @property
    def essays(self) -> list[str]:
        return [row["essay"] for row in self.rows]

    def column(self, name: str = "score") -> NDArray[np.float64]:
        return np.array([float(row[name]) for row in self.rows])

    def split(self, run: int) -> tuple[list[int], list[int], list[int]]:
        """Return the essays to train on, to select on and to test on."""
        place = (self.column("fold") - run) % FOLDS
        test, select = place == 0, place == FOLDS - 1
        train = ~(test | select)
        return train.nonzero()[0].tolist(), select.nonzero()[0].tolist(), test.nonzero()[0].tolist()


def load_prompts(data: Path, group: str = "prompts") -> dict[str, Prompt]:
    """Load the short responses' prompts, or with `group` "long" the full-length essays'."""
    folders = sorted(path.parent for path in data.glob(f"{group}/*/essays.csv"))
    if not folders:
        raise SystemExit(f"There is no {group}/NAME/essays.csv in {data}.")
    return {folder.name: _load(folder) for folder in folders}


def _load(folder: Path) -> Prompt:
    limits = json.loads((folder / "scale.json").read_text())
    with (folder / "essays.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    task = Task(
        (folder / "prompt.txt").read_text(encoding="utf-8").strip(),
        ((folder / "article.txt").read_text(encoding="utf-8").strip(),),
    )
    return Prompt(folder.name, task, Scale(limits["min_score"], limits["max_score"]), rows)
