"""Build the weights of the general scorer, the evidence aligner and the word-order check."""

import csv
import random
import sys
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import save
from scipy.optimize import minimize_scalar
from sklearn.linear_model import Ridge

from benchmarks.corpus import Prompt, load_prompts, sharing_article
from benchmarks.evidence_labels import fit_aligner, load_labels
from benchmarks.remembering import RememberingEncoder, parser
from mlcore.evidence import aligner
from mlcore.evidence.reading import read
from mlcore.evidence.source import Source
from mlcore.flags import word_order
from mlcore.flags.padding import roles
from mlcore.hub import SHIPPED_WEIGHTS
from mlcore.scoring import general
from mlcore.scoring.embedding import Marker, network_arrays, new_network
from mlcore.scoring.encoder import Encoder
from mlcore.scoring.features import MEASURES, measure
from mlcore.scoring.fitting import Lesson, fit, predict
from mlcore.scoring.general import Scores
from mlcore.scoring.profile import counted_sentences
from mlcore.scoring.stored import Arrays

_ESSAYS_A_PROMPT = 900
_EPOCHS = 4
_RIDGE = 0.5
_NETWORK_SHARE = 0.2


@dataclass(frozen=True)
class Sample:
    """A prompt's essays, ready to learn from."""

    lesson: Lesson
    measures: Scores
    short_answer: bool


def sample(prompt: Prompt, encoder: Encoder) -> Sample:
    rows = random.Random(0).sample(prompt.rows, min(_ESSAYS_A_PROMPT, len(prompt.rows)))
    marker = Marker(prompt.task, encoder)
    readings = read([row["essay"] for row in rows], Source(prompt.task, encoder), encoder)
    essays, measures, scores = [], [], []
    for row, reading in zip(rows, readings, strict=True):
        if counted := counted_sentences(roles(reading)):
            essays.append(marker.document([reading.sentences[index].text for index in counted]))
            values = measure(reading, counted)
            measures.append([values[name] for name in MEASURES])
            scores.append(prompt.scale.to_unit(float(row["score"])))
    lesson = Lesson(marker.article, essays, scores)
    return Sample(lesson, np.array(measures), general.is_short_answer(prompt.scale))


def fit_general(samples: list[Sample], encoder: Encoder) -> Arrays:
    torch.manual_seed(0)
    network = new_network(encoder)
    fit(network, [one.lesson for one in samples], _EPOCHS)
    tables = [
        np.column_stack([one.measures, predict(network, one.lesson.essays, one.lesson.article)])
        for one in samples
    ]
    scores = [np.array(one.lesson.scores) for one in samples]
    line = fit_line(tables, scores, np.array([one.short_answer for one in samples]))
    return {**network_arrays(network), **line, "encoder": encoder.fingerprint}


def fit_line(tables: list[Scores], scores: list[Scores], short: NDArray[np.bool_]) -> Arrays:
    """Weights are learnt within each prompt, so that none is spent on telling prompts apart."""
    centre = np.mean([table.mean(0) for table in tables], 0)
    spread = np.sqrt(np.mean([table.var(0) for table in tables], 0))
    ridge = Ridge(_RIDGE, fit_intercept=False).fit(
        np.concatenate([((table - table.mean(0)) / spread)[:, :-1] for table in tables]),
        np.concatenate([one - one.mean() for one in scores]),
        np.concatenate([np.full(len(one), 1 / len(one)) for one in scores]),
    )
    # The network has seen these essays, so a fit would trust it too much on a new article.
    weights = np.append((1 - _NETWORK_SHARE) * ridge.coef_, _NETWORK_SHARE * spread[-1])

    lines = [(table - centre) / spread @ weights for table in tables]
    offsets = np.array([(one - line).mean() for one, line in zip(scores, lines, strict=True)])
    level = np.array(
        [
            offsets[short == kind].mean() if kind in short else offsets.mean()
            for kind in (False, True)
        ]
    )
    pairs = [(line + level[int(s)], one) for line, one, s in zip(lines, scores, short, strict=True)]

    def disagreement(stretch: float) -> float:
        return -sum(_concordance(np.clip(0.5 + stretch * (e - 0.5), 0, 1), s) for e, s in pairs)

    stretch = minimize_scalar(disagreement, bounds=(1, 2), method="bounded").x
    errors = [
        np.sqrt(np.mean((e - s) ** 2)) for (e, s), k in zip(pairs, short, strict=True) if not k
    ]
    return {
        "centre": centre,
        "spread": spread,
        "weights": weights,
        "level": level,
        "stretch": np.array([stretch]),
        "error": np.array([np.mean(errors)]),
    }


def _concordance(first: Scores, second: Scores) -> float:
    """QWK without the rounding."""
    by_chance = first.var() + second.var() + (first.mean() - second.mean()) ** 2
    return float(1 - np.mean((first - second) ** 2) / by_chance)


class Builder:
    """Reads the data once, for any number of builds."""

    def __init__(self, data: Path, encoder: Encoder) -> None:
        self.prompts = load_prompts(data)
        self._encoder = encoder
        self._samples = {name: sample(prompt, encoder) for name, prompt in self.prompts.items()}
        self._labels = load_labels(data, self.prompts, encoder)
        with (data / "fairytaleqa/train_sections.csv").open(encoding="utf-8", newline="") as file:
            self._pairs = word_order.learn(row["text"] for row in csv.DictReader(file))

    def build(self, folder: Path, leave_out: Collection[str] = ()) -> None:
        if unknown := set(leave_out) - self.prompts.keys():
            raise SystemExit(f"There is no prompt called {', '.join(sorted(unknown))}.")
        unseen = {other for name in leave_out for other in sharing_article(self.prompts, name)}
        print(f"Building weights without: {', '.join(sorted(unseen)) or '-'}", file=sys.stderr)
        samples = [one for name, one in self._samples.items() if name not in unseen]
        files = {
            general.WEIGHTS_FILE: fit_general(samples, self._encoder),
            aligner.WEIGHTS_FILE: fit_aligner([x for x in self._labels if x.prompt not in unseen]),
            word_order.WEIGHTS_FILE: {"pairs": self._pairs},
        }
        folder.mkdir(parents=True, exist_ok=True)
        for name, arrays in files.items():
            (folder / name).write_bytes(save(arrays))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--leave-out", nargs="+", default=[], metavar="PROMPT")
    arguments.add_argument("--out", type=Path, default=SHIPPED_WEIGHTS)
    options = arguments.parse_args()
    Builder(options.data, RememberingEncoder(options.cache)).build(options.out, options.leave_out)


if __name__ == "__main__":
    main()
