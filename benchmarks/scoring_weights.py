"""Build the weights of the general scorer, the evidence aligner and the word-order check."""

import csv
import random
import sys
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save

from benchmarks.corpus import Prompt, load_prompts, sharing_article
from benchmarks.evidence_labels import fit_aligner, load_labels
from benchmarks.remembering import RememberingEncoder, parser
from benchmarks.scoring_line import Group, fit_line
from mlcore.assessor import Assessor
from mlcore.evidence import aligner
from mlcore.flags import word_order
from mlcore.flags.padding import roles
from mlcore.hub import SHIPPED_WEIGHTS, ModelSettings
from mlcore.runtime.weights import Arrays
from mlcore.scoring import general
from mlcore.scoring.embedding import Marker, network_arrays, new_network
from mlcore.scoring.encoder import Encoder
from mlcore.scoring.features import MEASURES, measure
from mlcore.scoring.fitting import Lesson, fit, predict
from mlcore.scoring.general import Scores
from mlcore.scoring.profile import counted_sentences
from mlcore.task import Scale
from mlcore.text import Doc
from mlcore.text.comparison import compare
from mlcore.text.index import TaskIndex

_ESSAYS_A_PROMPT = 900
_EPOCHS = 3


@dataclass(frozen=True)
class Sample:
    """A prompt's essays, ready to learn from."""

    lesson: Lesson
    measures: Scores
    scale: Scale


def sample(prompt: Prompt, encoder: Encoder) -> Sample:
    rows = random.Random(0).sample(prompt.rows, min(_ESSAYS_A_PROMPT, len(prompt.rows)))
    marker = Marker(prompt.task, encoder)
    index, docs = TaskIndex(prompt.task, encoder), [Doc(row["essay"]) for row in rows]
    encoded = zip(docs, encoder.encode_docs(docs), strict=True)
    compared = [compare(doc, one.meaning, index) for doc, one in encoded]
    essays, measures, scores = [], [], []
    for row, essay in zip(rows, compared, strict=True):
        if counted := counted_sentences(roles(essay)):
            essays.append(marker.document([essay.sentences[index].text for index in counted]))
            values = measure(essay, counted)
            measures.append([values[name] for name in MEASURES])
            scores.append(prompt.scale.to_unit(float(row["score"])))
    lesson = Lesson(marker.article, essays, scores)
    return Sample(lesson, np.array(measures), prompt.scale)


def fit_general(samples: list[Sample], encoder: Encoder) -> Arrays:
    torch.manual_seed(0)
    network = new_network(encoder)
    fit(network, [one.lesson for one in samples], _EPOCHS)
    groups = [
        Group(
            np.column_stack(
                [one.measures, predict(network, one.lesson.essays, one.lesson.article)]
            ),
            np.array(one.lesson.scores),
            one.scale,
        )
        for one in samples
    ]
    return {**network_arrays(network), **fit_line(groups), "encoder": encoder.fingerprint}


class Builder:
    """Reads the data once, and only if it must, for any number of builds."""

    def __init__(self, data: Path, encoder: Encoder) -> None:
        self.prompts = load_prompts(data)
        self._data, self._encoder = data, encoder
        self._sample = cache(lambda name: sample(self.prompts[name], encoder))

    def build(self, folder: Path, leave_out: Collection[str] = ()) -> None:
        if unknown := set(leave_out) - self.prompts.keys():
            raise SystemExit(f"There is no prompt called {', '.join(sorted(unknown))}.")
        unseen = {other for name in leave_out for other in sharing_article(self.prompts, name)}
        print(f"Building weights without: {', '.join(sorted(unseen)) or '-'}", file=sys.stderr)
        seen = {name: prompt for name, prompt in self.prompts.items() if name not in unseen}
        prose = [essay for prompt in seen.values() for essay in prompt.essays[:_ESSAYS_A_PROMPT]]
        files = {
            aligner.WEIGHTS_FILE: fit_aligner(load_labels(self._data, seen, self._encoder)),
            word_order.WEIGHTS_FILE: {"pairs": word_order.learn([*prose, *self._stories()])},
            general.WEIGHTS_FILE: fit_general(list(map(self._sample, seen)), self._encoder),
        }
        folder.mkdir(parents=True, exist_ok=True)
        for name, arrays in files.items():
            (folder / name).write_bytes(save(arrays))

    def stranger_to(self, name: str, root: Path) -> Assessor:
        """The product with weights that never saw the prompt, built in `root` if need be."""
        folder = root / f"without-{sharing_article(self.prompts, name)[0]}"
        if not (folder / general.WEIGHTS_FILE).exists():
            self.build(folder, [name])
        return Assessor(ModelSettings(encoder=self._encoder.name, weights=folder), self._encoder)

    def _stories(self) -> list[str]:
        path = self._data / "fairytaleqa/train_sections.csv"
        with path.open(encoding="utf-8", newline="") as file:
            return [row["text"] for row in csv.DictReader(file)]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--leave-out", nargs="+", default=[], metavar="PROMPT")
    arguments.add_argument("--out", type=Path, default=SHIPPED_WEIGHTS)
    options = arguments.parse_args()
    Builder(options.data, RememberingEncoder(options.cache)).build(options.out, options.leave_out)


if __name__ == "__main__":
    main()
