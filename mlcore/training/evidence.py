"""Fits the evidence aligner to the model-labelled sentences."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import save
from sklearn.linear_model import LogisticRegression

from mlcore.encoding.encoder import Encoder
from mlcore.evidence.aligner import WEIGHTS_FILE, clues
from mlcore.hub import SHIPPED_WEIGHTS, ModelSettings
from mlcore.runtime.weights import Arrays
from mlcore.text import Doc
from mlcore.text.comparison import Comparison, compare
from mlcore.text.index import TaskIndex
from mlcore.training.prompts import Prompt, load_prompts


@dataclass(frozen=True)
class Label:
    prompt: str
    essay: Comparison
    index: int  # of the product's sentence that overlaps the labelled one most
    evidence: bool
    quote: str | None


def load_labels(data: Path, prompts: dict[str, Prompt], encoder: Encoder) -> list[Label]:
    lines = (data / "evidence-dev.jsonl").read_text(encoding="utf-8").splitlines()
    essays = [essay for essay in map(json.loads, lines) if essay["prompt"] in prompts]
    sources = {
        name: TaskIndex(prompts[name].task, encoder) for name in {e["prompt"] for e in essays}
    }
    labels = []
    for essay in essays:
        doc = Doc(essay["essay"])
        [encoded] = encoder.encode_docs([doc])
        compared = compare(doc, encoded.meaning, sources[essay["prompt"]])
        starts, ends = np.array([sentence.span for sentence in compared.sentences]).T
        for one in essay["sentences"]:
            if not one["unsure"]:
                index = np.argmax(np.minimum(ends, one["end"]) - np.maximum(starts, one["start"]))
                labels.append(
                    Label(
                        essay["prompt"], compared, int(index), one["evidence"], one["source_quote"]
                    )
                )
    return labels


def fit_aligner(labels: Sequence[Label]) -> Arrays:
    rows = np.array([clues(label.essay)[label.index] for label in labels])
    centre, spread = rows.mean(0), rows.std(0)
    model = LogisticRegression(C=0.3, class_weight="balanced")
    model.fit((rows - centre) / spread, [label.evidence for label in labels])
    weights = model.coef_[0] / spread
    return {"weights": weights, "bias": model.intercept_ - centre @ weights}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--out", type=Path, default=SHIPPED_WEIGHTS)
    options = parser.parse_args()
    encoder = Encoder(ModelSettings.from_environment())
    labels = load_labels(options.data, load_prompts(options.data), encoder)
    (options.out / WEIGHTS_FILE).write_bytes(save(fit_aligner(labels)))


if __name__ == "__main__":
    main()
