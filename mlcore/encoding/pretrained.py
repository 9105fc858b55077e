"""The pretrained encoder's lower layers, unchanged, and the heads that read their pieces."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from mlcore.encoding.heads import LAYERS, Heads, pool
from mlcore.encoding.pieces import Integers, PieceCutter, Pieces
from mlcore.runtime.checkpoint import Checkpoint
from mlcore.runtime.transformer import Transformer, on_all_cores
from mlcore.text.encoded import Vectors


class Pretrained:
    def __init__(self, name: str, device: str) -> None:
        checkpoint = Checkpoint(name, layers=LAYERS)
        self.fingerprint = checkpoint.fingerprint
        self.cutter = PieceCutter(checkpoint.tokenizer)
        self._transformer = Transformer(checkpoint, device=device)

    def states(self, documents: Sequence[Pieces]) -> list[Vectors]:
        """Return a row for each piece. Each window is read by itself, so none affects another."""
        windows = [window for document in documents for window in document.windows]
        found = iter(on_all_cores(self._transformer.states, windows))
        return [np.concatenate([next(found) for _ in one.windows])[one.kept] for one in documents]

    def embeddings(self, ids: Integers) -> Vectors:
        return self._transformer.embeddings(ids)


@torch.inference_mode()
def read_pieces(
    heads: Heads, pieces: Pieces, states: Vectors, embeddings: Vectors
) -> tuple[Tensor, Tensor, Tensor]:
    """Return each sentence pooled, its meaning, and each piece's chance of each error."""
    rows, sentence = torch.tensor(states), torch.from_numpy(pieces.sentence).long()
    errors = heads.errors(rows).softmax(1)
    pooled = pool(rows, errors, sentence, torch.from_numpy(pieces.opens))
    return pooled, heads.meaning(rows, torch.from_numpy(embeddings), sentence), errors
