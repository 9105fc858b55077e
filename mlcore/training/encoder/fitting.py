"""The training loop, and what the trained model says of the essays that it did not see."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor

from mlcore.encoding.heads import SentenceOutput
from mlcore.scoring.marks import MARKS, MARKS_OF_ESSAY_ALONE
from mlcore.scoring.network import TaskBatch
from mlcore.training.encoder import losses
from mlcore.training.encoder.examples import NO_TASK, Pairing
from mlcore.training.encoder.held_out import Row
from mlcore.training.encoder.model import Scored, WholeModel
from mlcore.training.encoder.preparing import PooledEssay, Prepared

EPOCHS = 4
_SHARE_AN_EPOCH = {"long": 1.0, "arguments": 1.0, "asap++": 1.0, "short": 0.25}
_RATE, _SMALL_RATE = 2e-3, 1e-2
_SMALL = ("attender.relevance", "judge.output")  # layers that can take long steps
_BATCH_SENTENCES = 480
_WITHOUT_ARTICLE = 0.06  # so that a task with no article is scored on the same scale
_WITH_WRONG_ARTICLES = 0.25  # of the batches
_TASKS_READ_EVERY = 30  # steps


class Fold:
    """A model that learns from every prompt but those of one fold."""

    def __init__(self, prepared: Prepared, left_out: int | None) -> None:
        torch.manual_seed(0)
        self._prepared, self._left_out = prepared, left_out
        taught = [one for one in prepared.essays if one.example.fold != left_out]
        self.model = WholeModel(taught)
        self._taught = [one for one in taught if one.example.corpus in _SHARE_AN_EPOCH]
        self._names = list(prepared.tasks)
        self._read_tasks()

    def _read_tasks(self) -> None:
        training = self.model.training
        self._tasks = self.model.eval().read_tasks(list(self._prepared.tasks.values()))
        self.model.train(training)

    def _score(
        self, batch: Sequence[PooledEssay], pairings: Sequence[Pairing], output: SentenceOutput
    ) -> Scored:
        rows = torch.tensor([self._names.index(one.task) for one in pairings])
        longest = int((self._tasks.in_prompt | self._tasks.in_article)[rows].sum(1).max())
        tasks = TaskBatch(*(part[:, :longest][rows] for part in self._tasks))
        return self.model.score(batch, pairings, output, tasks)

    def fit(self, epochs: int) -> None:
        random = Random(0)
        batches = [batch for _ in range(epochs) for batch in _epoch(self._taught, random)]
        groups = [
            {"params": weights, "lr": _SMALL_RATE if name.startswith(_SMALL) else _RATE}
            for name, weights in self.model.named_parameters()
        ]
        optimiser = torch.optim.AdamW(groups, weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / 40, 1 - step / len(batches))
        )
        self.model.train()
        for step, batch in enumerate(batches, 1):
            optimiser.zero_grad()
            self._loss(batch, random).backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), 2.0)
            optimiser.step()
            schedule.step()
            if step % _TASKS_READ_EVERY == 0:
                self._read_tasks()
        self.model.eval()
        self._read_tasks()

    def _loss(self, batch: list[PooledEssay], random: Random) -> Tensor:
        examples = [one.example for one in batch]
        output = self.model.read([one.pooled for one in batch])
        own, bare = [], False
        for one in examples:
            bare = bare if one.alteration else random.random() < _WITHOUT_ARTICLE
            own.append(_without_task(one.own) if bare else one.own)
        scored = self._score(batch, own, output)
        relevance = scored.attended.relevance
        marked = [torch.from_numpy(one.elements) for one in batch]
        loss = (
            losses.trait_loss(examples, scored.content)
            + 0.7 * losses.alteration_loss(examples, scored.content)
            + 3 * losses.element_loss(torch.cat(marked), output.elements)
            + 0.5 * losses.position_loss(marked, output.elements)
            + losses.relevance_loss(relevance, 1, torch.ones_like(relevance))
        )
        if random.random() < _WITH_WRONG_ARTICLES:
            tasks = self._prepared.tasks
            usable = torch.tensor(
                [
                    float(bool(e.other and tasks[e.other.task].fold != self._left_out))
                    for e in examples
                ]
            )
            wrong = self._score(batch, [one.other or one.own for one in examples], output)
            # Doubting a real essay costs more than trusting a stray one.
            loss += losses.relevance_loss(wrong.attended.relevance, 0, 0.8 * usable)
        return loss

    @torch.no_grad()
    def held_out(self) -> Iterator[Row]:
        """Yield what is found in each essay of the fold left out, and in its altered copies."""
        essays = [one for one in self._prepared.essays if one.example.fold == self._left_out]
        copies = [copy for one in essays if one.example.corpus == "long" for copy in one.copies]
        for batch in _batches([[one] for one in essays + copies]):
            examples = [one.example for one in batch]
            output = self.model.read([one.pooled for one in batch])
            own = self._score(batch, [one.own for one in examples], output)
            wrong = self._score(batch, [one.other or one.own for one in examples], output)
            sizes = [len(one.counted) for one in examples]
            columns: dict[str, Tensor | tuple[Tensor, ...]] = {
                "content": own.content,
                "relevance": own.attended.relevance,
                "wrong_content": wrong.content,
                "wrong_relevance": wrong.attended.relevance,
                "aware": own.attended.aware,
                "qualities": torch.split(output.qualities, sizes),
                "elements": torch.split(output.elements.softmax(1), sizes),
            }
            for row, one in enumerate(batch):
                found = {name: rows[row].numpy() for name, rows in columns.items()}
                language = expit(one.mean(found["qualities"]))
                yield {"essay": one, "language": language, **found}


def _without_task(pairing: Pairing) -> Pairing:
    return Pairing(NO_TASK, pairing.marks * np.isin(MARKS, MARKS_OF_ESSAY_ALONE))


def _epoch(essays: list[PooledEssay], random: Random) -> list[list[PooledEssay]]:
    groups = [
        [one, *random.sample(one.copies, min(1, len(one.copies)))]
        for one in essays
        if random.random() < _SHARE_AN_EPOCH[one.example.corpus]
    ]
    random.shuffle(groups)
    batches = [b for first in range(0, len(groups), 400) for b in _batches(groups[first:][:400])]
    return random.sample(batches, len(batches))


def _batches(groups: list[list[PooledEssay]]) -> Iterator[list[PooledEssay]]:
    """Gather groups of like length, so that little is spent on padding."""

    def width(group: list[PooledEssay]) -> int:
        return max(12, *(len(one.pooled.rows) for one in group))

    def has_task(essay: PooledEssay) -> bool:
        return essay.example.own.task != NO_TASK

    batch: list[PooledEssay] = []
    for group in sorted(groups, key=lambda group: (has_task(group[0]), width(group))):
        full = (len(batch) + len(group)) * width(group) > _BATCH_SENTENCES
        if batch and (full or has_task(batch[0]) != has_task(group[0])):
            yield batch
            batch = []
        batch += group
    if batch:
        yield batch
