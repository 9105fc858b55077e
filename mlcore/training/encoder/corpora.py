"""Reads each corpus into labelled texts, and says which fold leaves each out."""

import csv
import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from statistics import fmean, stdev
from typing import Any

import numpy as np

from mlcore.task import Task, Trait, Writing
from mlcore.text.encoded import ELEMENTS
from mlcore.training.prompts import FOLDS, Prompt, load_prompts
from mlcore.writing import writing_of

NEVER_LEFT_OUT = -1
_PARTS = {"Evidence": "support", "Concluding Statement": "conclusion"}
_EFFECTIVENESS = {"Ineffective": 0.12, "Adequate": 0.42, "Effective": 0.75}
_SHOWS = {
    Trait.CLAIM: ("Position", "Claim"),
    Trait.EVIDENCE: ("Evidence",),
    Trait.REASONING: ("Claim", "Evidence", "Counterclaim", "Rebuttal"),
    Trait.ORGANISATION: ("Lead", "Concluding Statement"),
}
_ELLIPSE = {
    "cohesion": Trait.COHESION,
    "syntax": Trait.SENTENCE_STRUCTURE,
    "vocabulary": Trait.VOCABULARY,
    "grammar": Trait.GRAMMAR,
    "conventions": Trait.CONVENTIONS,
}
# Each set has scales of its own, so scores are moved to this mean and standard deviation.
_ASAP_PLUS = {
    "score": (Trait.OVERALL, 0.38, 0.17),
    "content": (Trait.REASONING, 0.38, 0.17),
    "organization": (Trait.ORGANISATION, 0.38, 0.17),
    "word_choice": (Trait.VOCABULARY, 0.62, 0.14),
    "sentence_fluency": (Trait.SENTENCE_STRUCTURE, 0.6, 0.14),
    "conventions": (Trait.CONVENTIONS, 0.58, 0.15),
}

Labels = dict[Trait, tuple[float, float]]  # a share of the scale, and how much it is trusted


@dataclass
class Essay:
    corpus: str
    prompt: str
    id: str
    text: str
    fold: int
    labels: Labels = field(default_factory=dict)
    elements: list[tuple[int, int, int]] | None = None  # label, start, end
    is_essay: bool = True


def json_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def scored_prompts(data: Path) -> dict[str, Prompt]:
    return load_prompts(data, "long") | load_prompts(data)


def folds_of(prompts: dict[str, Prompt]) -> dict[str, int]:
    """Deal the articles out in turn, so that prompts on one article are left out together."""
    articles = list(dict.fromkeys(prompt.task.articles for prompt in prompts.values()))
    return {name: articles.index(one.task.articles) % FOLDS for name, one in prompts.items()}


def tasks_of(prompts: dict[str, Prompt]) -> dict[str, Task]:
    return {name: prompt.task for name, prompt in prompts.items()}


def read_essays(data: Path) -> list[Essay]:
    prompts = scored_prompts(data)
    scored = {(essay.prompt, essay.id): essay for essay in _scored(prompts)}
    others = list(_arguments(data, scored, folds_of(prompts)))
    return [*scored.values(), *others, *_ellipse(data), *_asap_plus(data)]


def sample_order(corpus: str, prompt: str, count: int) -> list[int]:
    """Training takes essays from the start of this order, and benchmarks from its end."""
    order = list(range(count))
    Random(f"{corpus} {prompt}").shuffle(order)
    return order


def in_sample_order(essays: Iterable[Essay]) -> dict[tuple[str, str], list[Essay]]:
    """Return the essays by corpus and prompt, each prompt's in its `sample_order`."""
    groups = defaultdict(list)
    for essay in essays:
        groups[essay.corpus, essay.prompt].append(essay)
    return {key: [own[n] for n in sample_order(*key, len(own))] for key, own in groups.items()}


def _scored(prompts: dict[str, Prompt]) -> Iterator[Essay]:
    folds, severities = folds_of(prompts), _severities(prompts)
    for name, prompt in prompts.items():
        is_essay = writing_of(prompt.task) is Writing.ESSAY
        for row in prompt.rows:
            share = prompt.scale.to_unit(float(row["score"])) - severities.get(name, 0.0)
            # The holistic score is all that most essays have to say of each trait.
            labels = {Trait.OVERALL: (share, 1.0)} | dict.fromkeys(_SHOWS, (share, 0.12))
            corpus = "long" if is_essay else "short"
            yield Essay(corpus, name, row["id"], row["essay"], folds[name], labels, None, is_essay)


def _severities(prompts: dict[str, Prompt]) -> dict[str, float]:
    """Return how much higher each short prompt is scored than its answers' length suggests.

    Their rubrics differ. Left in, that would teach the network to score by topic.
    """
    short = {n: p for n, p in prompts.items() if writing_of(p.task) is not Writing.ESSAY}
    lengths = {
        n: np.array([math.log(len(e.split()) + 15) for e in p.essays]) for n, p in short.items()
    }
    shares = {n: np.array([p.scale.to_unit(s) for s in p.column()]) for n, p in short.items()}
    slope = fmean(np.polyfit(lengths[name], shares[name], 1)[0] for name in short)
    levels = {name: float((shares[name] - slope * lengths[name]).mean()) for name in short}
    return {name: level - fmean(levels.values()) for name, level in levels.items()}


def _arguments(
    data: Path, scored: dict[tuple[str, str], Essay], folds: dict[str, int]
) -> Iterator[Essay]:
    """Add the parts to the essays that are scored too, and yield the others."""
    paths = sorted(data.glob("arguments/*.jsonl"))
    unscored = [path.stem for path in paths if path.stem not in folds]
    for path in paths:
        name = path.stem
        fold = folds[name] if name in folds else unscored.index(name) % FOLDS
        for row in json_lines(path):
            essay = scored.get((name, row["id"]))
            if essay is None:
                yield (essay := Essay("arguments", name, row["id"], row["text"], fold))
            if essay.text == row["text"]:
                essay.elements = [
                    (ELEMENTS.index(_PARTS.get(s["type"], s["type"].lower())), s["start"], s["end"])
                    for s in row["spans"]
                ]
                essay.labels |= _rated_parts(row["spans"], essay.labels)


def _rated_parts(spans: list[dict[str, Any]], known: Labels) -> Labels:
    labels = {}
    for trait, kinds in _SHOWS.items():
        rated = [s["effectiveness"] for s in spans if s["type"] in kinds and "effectiveness" in s]
        if rated:
            shares = [_EFFECTIVENESS[rating] for rating in rated]
            holistic = [known[trait][0]] if trait in known else []
            labels[trait] = (fmean(shares + holistic), 0.35)
    return labels


def _ellipse(data: Path) -> Iterator[Essay]:
    rows = json_lines(data / "traits/ellipse.jsonl")
    prompts = sorted({row["prompt"] for row in rows})
    for row in rows:
        labels = {trait: ((row["traits"][name] - 1) / 4, 0.8) for name, trait in _ELLIPSE.items()}
        fold = prompts.index(row["prompt"]) % FOLDS
        yield Essay("ellipse", row["prompt"], row["id"], row["text"], fold, labels)


def _asap_plus(data: Path) -> Iterator[Essay]:
    for fold, name in enumerate(["asap-1", "asap-2", "asap-7", "asap-8"]):
        rows = [row for row in json_lines(data / f"traits/{name}.jsonl") if row["traits"]]
        essays = [Essay("asap++", name, row["id"], row["text"], fold) for row in rows]
        marks = [{"score": row["score"], **row["traits"]} for row in rows]
        for column in sorted(_ASAP_PLUS.keys() & marks[0].keys()):
            trait, mean, spread = _ASAP_PLUS[column]
            values = [mark[column] for mark in marks]
            centre, deviation = fmean(values), stdev(values)
            for essay, value in zip(essays, values, strict=True):
                essay.labels[trait] = (mean + spread * (value - centre) / deviation, 0.3)
        yield from essays


def other_topics(data: Path) -> Iterator[str]:
    """Yield unlabelled texts, to learn sentences' meaning beyond the prompts' topics."""
    rows = json_lines(data / "short-answers/scientsbank.jsonl")
    texts = sorted({text for row in rows for text in (row["question"], row["text"])})
    for first in range(len(texts) // 20):
        yield "\n".join(texts[first :: len(texts) // 20])


def stories(data: Path) -> list[str]:
    with (data / "fairytaleqa/train_sections.csv").open(encoding="utf-8", newline="") as file:
        return [" ".join(row["text"].split()) for row in csv.DictReader(file)]
