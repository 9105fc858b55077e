"""Trains the two heads that read single pieces. No score or argument's part goes into them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from mlcore.encoding.heads import ErrorHead, MeaningHead
from mlcore.encoding.pretrained import Pretrained
from mlcore.runtime.checkpoint import Checkpoint
from mlcore.training.descent import descend
from mlcore.training.encoder.reading import load_read
from mlcore.training.encoder.words import UNKNOWN

MEANING_TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
_SENTENCES_A_TOPIC, _OTHER_TOPICS = 250, 6000
_RUN = 32  # pieces


def fit(
    network: nn.Module, loss: Callable[[Tensor], Tensor], count: int, epochs: int, batch: int
) -> None:
    """`loss` takes the numbers of a batch's examples."""
    optimiser = torch.optim.AdamW(network.parameters(), 2e-3, weight_decay=0.05, fused=True)
    batches = [rows for _ in range(epochs) for rows in torch.split(torch.randperm(count), batch)]
    descend(optimiser, batches, loss)
    network.eval()


def fit_errors(work: Path) -> ErrorHead:
    """Teach the head on runs of pieces, cut from all the labelled texts end to end."""
    found = [
        (states, one.errors, np.float32(one.trust_in_errors) * known)
        for group in load_read(work)
        for one, states in group
        if one.trust_in_errors and (known := one.errors != UNKNOWN).any()
    ]
    states, labels, trust = (torch.from_numpy(np.concatenate(c)) for c in zip(*found, strict=True))
    head = ErrorHead()

    def loss(runs: Tensor) -> Tensor:
        rows = runs[:, None] * _RUN + torch.randint(_RUN, ()) + torch.arange(_RUN)
        chances = head(states[rows]).log_softmax(2)
        # The last column is for an error that the corpus does not name, and that is no misspelling.
        with_any = torch.cat([chances, chances[..., 2:].logsumexp(2, keepdim=True)], 2)
        wanted = labels[rows, None].long().clamp(min=0)
        return -(with_any.gather(2, wanted)[..., 0] * trust[rows]).mean()

    fit(head, loss, len(labels) // _RUN - 1, epochs=2, batch=16)
    return head


def fit_meaning(work: Path, pretrained: Pretrained, teacher: str) -> MeaningHead:
    """Teach the head to imitate a sentence encoder, on as many topics as there are."""
    by_topic: dict[str, list[tuple[str, np.ndarray, np.ndarray]]] = defaultdict(list)
    for (one, states), *_ in load_read(work):
        if one.corpus not in ("learners", "sound"):
            cuts = np.flatnonzero(np.diff(one.pieces.sentence)) + 1
            parts = zip(
                one.sentences, np.split(states, cuts), np.split(one.pieces.ids, cuts), strict=True
            )
            most = _SENTENCES_A_TOPIC if one.prompt else _OTHER_TOPICS
            if len(by_topic[one.prompt]) < most:
                by_topic[one.prompt] += list(parts)[:: 3 if one.prompt else 1]
    texts, vectors, ids = zip(*(one for own in by_topic.values() for one in own), strict=True)
    wanted = _teacher_vectors(texts, teacher)
    distinct = np.unique(np.concatenate(ids))
    table = torch.from_numpy(pretrained.embeddings(distinct))
    head = MeaningHead()

    def loss(rows: Tensor) -> Tensor:
        chosen = rows.tolist()
        meaning: Tensor = head(
            torch.from_numpy(np.concatenate([vectors[row] for row in chosen])),
            table[distinct.searchsorted(np.concatenate([ids[row] for row in chosen]))],
            torch.repeat_interleave(torch.tensor([len(ids[row]) for row in chosen])),
        )
        return 1 - (meaning * wanted[rows]).sum(1).mean()

    fit(head, loss, len(texts), epochs=8, batch=64)
    return head


@torch.no_grad()
def _teacher_vectors(sentences: Sequence[str], name: str) -> Tensor:
    from transformers import AutoModel

    checkpoint = Checkpoint(name)
    model = checkpoint.load(AutoModel).eval()
    ids = [
        torch.tensor(one.ids[:128]) for one in checkpoint.tokenizer.encode_batch(list(sentences))
    ]
    vectors = torch.zeros(len(ids), checkpoint.config["hidden_size"])
    for rows in torch.split(torch.tensor([len(one) for one in ids]).argsort(), 64):
        padded = nn.utils.rnn.pad_sequence([ids[row] for row in rows], batch_first=True)
        states = model(input_ids=padded, attention_mask=padded > 0).last_hidden_state
        vectors[rows] = (states * (padded > 0)[..., None]).sum(1)
    return nn.functional.normalize(vectors, dim=1)
