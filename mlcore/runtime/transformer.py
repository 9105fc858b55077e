"""The one way to run a pretrained encoder with an adapter merged into it."""

import copy
import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlcore.runtime.checkpoint import Checkpoint, DebertaFile, Floats
from mlcore.runtime.deberta import Deberta
from mlcore.runtime.turns import giving_way

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_MOST_THREADS = 8  # each holds one text's attention scores


class Transformer:
    """Reads each text by itself, so no result depends on another. Threads may share it.

    DeBERTa-v3 on a processor runs on ONNX Runtime in eight bits. Other encoders, and any on a
    GPU, run as transformers builds them.
    """

    def __init__(
        self,
        checkpoint: Checkpoint,
        updates: Mapping[str, NDArray[Any]] | None = None,
        *,
        device: str = "cpu",
        int8: bool = True,
    ) -> None:
        """`updates` are named as PEFT names them in the bare encoder.

        A layer's `lora_B @ lora_A` is added to its weight, and any other update replaces the
        parameter of its name. DeBERTa's positions do not see them.
        """
        self._updates = {
            name.replace(".default.", ".").replace(".base_layer.", "."): values
            for name, values in (updates or {}).items()
        }
        self._model: _OnOnnx | _OnTorch
        if checkpoint.is_deberta_v3 and device == "cpu":
            with checkpoint.reading():
                self._model = _OnOnnx(checkpoint, self._merged, int8)
        else:
            self._model = _OnTorch(checkpoint, self._merged, device)
        self._updates = {}

    def states(self, ids: ArrayLike, segments: ArrayLike | None = None) -> Floats:
        """Return the last hidden state of each token of one text, marks included."""
        return self._model.states(np.asarray(ids), segments)

    def embeddings(self, ids: ArrayLike) -> Floats:
        """Return each token's row of the word embeddings."""
        return self._model.embeddings(np.asarray(ids))

    def _merged(self, name: str, pretrained: Floats) -> Floats:
        layer = name.removesuffix(".weight")
        if (down := self._updates.get(f"{layer}.lora_A.weight")) is not None:
            up = self._updates[f"{layer}.lora_B.weight"]
            return pretrained + up.astype(np.float32) @ down.astype(np.float32)
        return np.asarray(self._updates.get(name, pretrained), np.float32)


def on_all_cores(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """Return `work` of each item, with one item to a core at a time.

    Cores that shared an item would wait for each other after every product.
    """
    work = giving_way(work)
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    cores = int(allowed) if allowed.isdigit() else min(os.cpu_count() or 1, _MOST_THREADS)
    if min(cores, len(items)) < 2:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(cores)
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)


def keep_positions(model: Any) -> None:
    """Give a transformers DeBERTa's positions frozen copies of the layers that project them."""
    for layer in list(model.modules()):
        if getattr(layer, "share_att_key", False):
            layer.share_att_key = False
            layer.pos_key_proj = copy.deepcopy(layer.key_proj).requires_grad_(False)
            layer.pos_query_proj = copy.deepcopy(layer.query_proj).requires_grad_(False)


_Merge = Callable[[str, Floats], Floats]


class _OnOnnx:
    def __init__(self, checkpoint: Checkpoint, merge: _Merge, int8: bool) -> None:
        def pretrained(name: str) -> Floats:
            return checkpoint.weights()[name]  # opened afresh, which lets go of the pages read

        def merged(name: str) -> Floats:
            return merge(name, pretrained(name))

        self._encoder = Deberta(checkpoint.config, merged, pretrained, int8=int8)
        self._folder = checkpoint.folder

    def embeddings(self, ids: NDArray[Any]) -> Floats:
        return DebertaFile(self._folder).embeddings(ids)  # or in time the whole table is resident

    def states(self, ids: NDArray[Any], segments: ArrayLike | None) -> Floats:
        return self._encoder(self.embeddings(ids))


class _OnTorch:
    def __init__(self, checkpoint: Checkpoint, merge: _Merge, device: str) -> None:
        import torch
        from transformers import AutoModel

        model = checkpoint.load(AutoModel).requires_grad_(False)
        parameters = dict(model.named_parameters())
        keep_positions(model)
        for name, parameter in parameters.items():
            parameter.data = torch.from_numpy(merge(name, parameter.numpy()))
        self._model, self._uses_segments = model.to(device), checkpoint.uses_segments
        self._tensor = partial(torch.as_tensor, dtype=torch.long, device=device)

    def states(self, ids: NDArray[Any], segments: ArrayLike | None) -> Floats:
        inputs = {"input_ids": self._tensor(ids)[None]}
        if self._uses_segments and segments is not None:
            inputs["token_type_ids"] = self._tensor(segments)[None]
        return np.asarray(self._model(**inputs)[0][0].cpu())

    def embeddings(self, ids: NDArray[Any]) -> Floats:
        return np.asarray(self._model.get_input_embeddings()(self._tensor(ids)).cpu())
