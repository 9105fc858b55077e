"""Reads each text once, whole, with the pretrained encoder and its heads."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

from mlcore.analysis import Analysis
from mlcore.encoding.articles import StoredFirst, article_lookup
from mlcore.encoding.heads import FAULTS, Heads
from mlcore.encoding.pieces import Pieces
from mlcore.encoding.pretrained import Pretrained, read_pieces
from mlcore.errors import ModelUnavailable
from mlcore.hub import ModelSettings
from mlcore.runtime.models import Models
from mlcore.runtime.networks import load_network
from mlcore.runtime.weights import read_weights
from mlcore.task import Task
from mlcore.text import Doc
from mlcore.text.encoded import Encoded, Vectors
from mlcore.text.index import TaskIndex, task_index

WEIGHTS_FILE = "encoder.safetensors"
_AT_ONCE = 32  # texts whose states are held, before they are pooled


def encode(essays: Sequence[Analysis], models: Models) -> None:
    encoder = models.get(Encoder)
    index = index_of(essays[0].task, models)
    for essay, encoded in zip(essays, encoder.encode_docs([e.doc for e in essays]), strict=True):
        essay.index, essay.encoded = index, encoded
        essay.record({"encoder": encoder.name})


def index_of(task: Task, models: Models) -> TaskIndex:
    return task_index(task, StoredFirst(models.get(Encoder), models.get(article_lookup)))


class Encoder:
    def __init__(self, settings: ModelSettings) -> None:
        arrays, heads = read_weights(settings.weights_file(WEIGHTS_FILE), ["fingerprint"])
        self.name = f"{settings.encoder} + {heads}"
        self._pretrained = Pretrained(settings.encoder, settings.torch_device())
        if arrays.pop("fingerprint").tobytes().hex() != self._pretrained.fingerprint:
            raise ModelUnavailable(
                f"The scorer's weights were not trained with the encoder {settings.encoder}. "
                f"Use {ModelSettings.encoder}, or build weights for this one."
            )
        self._heads = load_network(Heads(), arrays, WEIGHTS_FILE)

    def encode_docs(self, docs: Sequence[Doc]) -> list[Encoded]:
        """Each is read by itself, so no result depends on another."""
        return [
            encoded
            for first in range(0, len(docs), _AT_ONCE)
            for encoded in self._encode(docs[first : first + _AT_ONCE])
        ]

    def _encode(self, docs: Sequence[Doc]) -> Iterator[Encoded]:
        cut = [self._pretrained.cutter.cut(doc) if doc.sentences else None for doc in docs]
        states = iter(self._pretrained.states([pieces for pieces in cut if pieces]))
        for doc, pieces in zip(docs, cut, strict=True):
            if pieces:
                yield self._through_heads(doc, pieces, next(states))
            else:
                yield Encoded.blank(0, len(doc.words))

    @torch.inference_mode()
    def _through_heads(self, doc: Doc, pieces: Pieces, states: Vectors) -> Encoded:
        embeddings = self._pretrained.embeddings(pieces.ids)
        pooled, meaning, errors = read_pieces(self._heads, pieces, states, embeddings)
        output = self._heads.sentences(pooled, torch.tensor([len(pooled)]))
        return Encoded(
            meaning=meaning.numpy(),
            states=pooled[:, : FAULTS.start].numpy().copy(),
            sentences=output.sentences.numpy(),
            qualities=output.qualities.numpy(),
            elements=output.elements.softmax(1).numpy(),
            errors=_by_word(doc, pieces, errors.numpy()),
            faults=pooled[:, FAULTS].numpy().copy(),
        )


def _by_word(doc: Doc, pieces: Pieces, by_piece: Vectors) -> Vectors:
    """Return the mean of each word's pieces."""
    starts, ends = np.array(doc.words, np.int32).reshape(-1, 2).T
    first = np.searchsorted(pieces.spans[:, 1], starts, "right").clip(max=len(by_piece) - 1)
    after = np.maximum(np.searchsorted(pieces.spans[:, 0], ends), first + 1)
    running = np.vstack([np.zeros(by_piece.shape[1]), by_piece.cumsum(0, np.float64)])
    means: Vectors = ((running[after] - running[first]) / (after - first)[:, None]).astype(
        np.float32
    )
    return means
