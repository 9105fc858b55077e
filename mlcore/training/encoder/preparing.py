"""Pools each text's pieces into sentences, which are all that the other networks read."""

import pickle
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from mlcore.encoding.heads import Heads
from mlcore.encoding.pieces import Pieces
from mlcore.encoding.pretrained import Pretrained, read_pieces
from mlcore.text import Doc
from mlcore.text.encoded import ELEMENTS, Vectors
from mlcore.training.encoder import corpora
from mlcore.training.encoder.examples import NO_TASK, Example
from mlcore.training.encoder.piece_heads import fit_errors, fit_meaning
from mlcore.training.encoder.reading import load_read
from mlcore.training.encoder.words import UNKNOWN

PIECE_HEADS = "piece-heads.safetensors"


@dataclass(frozen=True)
class Pooled:
    rows: Vectors  # (S, POOLED_WIDTH)
    meaning: Vectors  # (S, WIDTH)


@dataclass(frozen=True)
class PooledEssay:
    example: Example
    pooled: Pooled
    elements: Vectors  # (S, ELEMENTS) how many of each sentence's pieces are of each part
    copies: list["PooledEssay"]

    def mean(self, values: Vectors) -> Vectors:
        """Return the mean, over the words that count, of a row for each sentence."""
        words = np.exp(self.example.own.marks[:, 0]) * self.example.counted
        found: Vectors = words @ values.astype(np.float32) / words.sum()
        return found

    def mean_row(self) -> Vectors:
        return self.mean(self.pooled.rows)


@dataclass(frozen=True)
class PooledTask:
    fold: int
    texts: list[Pooled]  # the prompt, then any article


@dataclass(frozen=True)
class Prepared:
    tasks: dict[str, PooledTask]
    essays: list[PooledEssay]


def prepare(data: Path, work: Path, encoder: str, teacher: str) -> None:
    torch.manual_seed(0)
    pretrained, heads = Pretrained(encoder, "cpu"), Heads()
    if not (work / PIECE_HEADS).exists():  # thresholds elsewhere are set on these two heads
        heads.errors, heads.meaning = fit_errors(work), fit_meaning(work, pretrained, teacher)
        save_file(heads.state_dict(), work / PIECE_HEADS)
    heads.eval().load_state_dict(load_file(work / PIECE_HEADS))

    def pooled(pieces: Pieces, states: Vectors) -> Pooled:
        rows, meaning, _ = read_pieces(heads, pieces, states, pretrained.embeddings(pieces.ids))
        return Pooled(rows.half().numpy(), meaning.half().numpy())

    def essay(example: Example, states: Vectors, copies: list[PooledEssay]) -> PooledEssay:
        known = example.elements != UNKNOWN
        elements = np.zeros((len(example.counted), len(ELEMENTS)), np.float32)
        np.add.at(elements, (example.pieces.sentence[known], example.elements[known]), 1)
        return PooledEssay(example, pooled(example.pieces, states), elements, copies)

    def task(fold: int, *texts: str) -> PooledTask:
        cut = [pretrained.cutter.cut(Doc(text)) for text in texts]
        return PooledTask(fold, list(map(pooled, cut, pretrained.states(cut))))

    essays = [
        essay(*original, [essay(*copy, []) for copy in copies])
        for original, *copies in load_read(work)
        if original[0].corpus not in ("learners", "topics")
    ]
    prompts = corpora.scored_prompts(data)
    tasks = {NO_TASK: task(corpora.NEVER_LEFT_OUT, "Write.")} | {
        name: task(fold, prompts[name].task.instructions, *prompts[name].task.articles)
        for name, fold in corpora.folds_of(prompts).items()
    }
    (work / "pooled.pickle").write_bytes(pickle.dumps(Prepared(tasks, essays)))


def load_prepared(work: Path) -> Prepared:
    prepared: Prepared = pickle.loads((work / "pooled.pickle").read_bytes())
    return prepared
