"""The sentence heads and the scoring network as one model, for training."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from mlcore.encoding.heads import SentenceHeads, SentenceOutput
from mlcore.scoring.network import Attended, Attender, EssayBatch, Judge, TaskBatch
from mlcore.training.encoder.examples import Pairing
from mlcore.training.encoder.preparing import Pooled, PooledEssay, PooledTask
from mlcore.training.encoder.qualities import fit_qualities


class Scored(NamedTuple):
    attended: Attended
    content: Tensor  # (B, CONTENT_TRAITS) shares, before relevance is counted


def joined(arrays: Sequence[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.concatenate(arrays)).float()


class WholeModel(nn.Module):
    def __init__(self, essays: Sequence[PooledEssay]) -> None:
        """What needs no training loop is fitted to `essays` here."""
        super().__init__()
        self.heads, self.attender, self.judge = SentenceHeads(), Attender(), Judge()
        rows = joined([one.pooled.rows for one in essays[::10]])
        self.heads.centre, self.heads.spread = rows.mean(0), rows.std(0) + 1e-3
        line = self.heads.qualities.requires_grad_(False)
        line.weight.data, line.bias.data = map(torch.from_numpy, fit_qualities(essays))

    def read(self, texts: Sequence[Pooled]) -> SentenceOutput:
        counts = torch.tensor([len(one.rows) for one in texts])
        output: SentenceOutput = self.heads(joined([one.rows for one in texts]), counts)
        return output

    @torch.no_grad()
    def read_tasks(self, tasks: Sequence[PooledTask]) -> TaskBatch:
        texts = [text for task in tasks for text in task.texts]
        sizes = [sum(len(text.rows) for text in task.texts) for task in tasks]
        place = torch.arange(max(sizes))
        in_prompt = place < torch.tensor([[len(task.texts[0].rows)] for task in tasks])
        sentences, meaning = (
            nn.utils.rnn.pad_sequence(list(torch.split(rows, sizes)), batch_first=True)
            for rows in (self.read(texts).sentences, joined([text.meaning for text in texts]))
        )
        in_article = ~in_prompt & (place < torch.tensor(sizes)[:, None])
        return TaskBatch(sentences, meaning, in_prompt, in_article)

    def score(
        self,
        essays: Sequence[PooledEssay],
        pairings: Sequence[Pairing],
        output: SentenceOutput,
        tasks: TaskBatch,
    ) -> Scored:
        """Score each essay against a task. `tasks` has a row for each."""
        rows, mask = _counted_rows(essays)
        meaning = joined([essay.pooled.meaning for essay in essays])
        marks = joined([pairing.marks for pairing in pairings])
        elements = output.elements.detach().softmax(1)
        batch = EssayBatch(output.sentences[rows], meaning[rows], marks[rows], elements[rows], mask)
        attended = self.attender(batch, tasks)
        is_essay = torch.tensor([essay.example.is_essay for essay in essays])
        return Scored(attended, self.judge(attended.aware, mask.sum(1), is_essay))


def _counted_rows(essays: Sequence[PooledEssay]) -> tuple[Tensor, Tensor]:
    counted = [essay.example.counted for essay in essays]
    lengths = torch.tensor([one.sum() for one in counted])
    mask = torch.arange(int(lengths.max())) < lengths[:, None]
    places = torch.from_numpy(np.flatnonzero(np.concatenate(counted)))
    return torch.zeros(mask.shape, dtype=torch.long).masked_scatter(mask, places), mask
