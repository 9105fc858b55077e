"""The pretrained sentence encoder: sentence meanings, word pieces and their embedding table."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from mlcore.analysis import Analysis
from mlcore.errors import ModelUnavailable
from mlcore.hub import ModelSettings, fetch_model
from mlcore.runtime.models import Models
from mlcore.text import Doc
from mlcore.text.encoded import Encoded
from mlcore.text.index import task_index

_MAX_PIECES = 128
_BATCH_PIECES = 1024
_WIDTH_STEP = 8


def encode(essays: Sequence[Analysis], models: Models) -> None:
    """Encode each essay and index its task: the pipeline's first step."""
    encoder = models.get(Encoder)
    index = task_index(essays[0].task, encoder)
    for essay, encoded in zip(essays, encoder.encode_docs([e.doc for e in essays]), strict=True):
        essay.index, essay.encoded = index, encoded
        essay.record({"encoder": encoder.name})


class _OneDnnLinear(nn.Module):
    """The same layer through oneDNN. PyTorch's default, MKL, is slower on AMD processors."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self._weight, self._bias = linear.weight.detach().to_mkldnn(), linear.bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return nn.functional.linear(inputs.to_mkldnn(), self._weight, self._bias).to_dense()


def _use_onednn(model: nn.Module) -> None:
    for name, layer in model.named_children():
        if isinstance(layer, nn.Linear):
            setattr(model, name, _OneDnnLinear(layer))
        else:
            _use_onednn(layer)


class Encoder:
    def __init__(self, settings: ModelSettings) -> None:
        from transformers import AutoModel, AutoTokenizer

        self.name = settings.encoder
        self._device = settings.torch_device()
        folder = fetch_model(settings.encoder)
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(folder)
            self._model = AutoModel.from_pretrained(folder).to(self._device).eval()
        except Exception as error:  # a damaged file fails in whichever library reads it
            raise ModelUnavailable(
                f"The model {self.name} could not be loaded ({type(error).__name__}). "
                f"Delete {folder} and download it again."
            ) from error
        on_x86 = self._device == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")
        if on_x86 and torch.backends.mkldnn.is_available():  # type: ignore[no-untyped-call]
            _use_onednn(self._model)

    @cached_property
    def table(self) -> torch.Tensor:
        """One unit-length row for each word piece."""
        weight = self._model.get_input_embeddings().weight.detach().float().cpu()
        return nn.functional.normalize(weight - weight.mean(0), dim=1)

    @property
    def fingerprint(self) -> NDArray[np.float32]:
        """Tells this encoder from another, whatever its name or folder."""
        return self.table[-1, :16].numpy()

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self._tokenizer.get_vocab())

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text's rows of `table`."""
        if not texts:
            return []
        encoded = self._tokenizer(list(texts), add_special_tokens=False, verbose=False)
        return list(encoded["input_ids"])

    def encode_docs(self, docs: Sequence[Doc]) -> list[Encoded]:
        texts = [[doc[span] for span in doc.sentences] for doc in docs]
        rows = {text: row for row, text in enumerate(dict.fromkeys(t for ts in texts for t in ts))}
        vectors = self.encode(list(rows))
        return [Encoded(vectors[[rows[text] for text in own]]) for own in texts]

    @torch.inference_mode()
    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit vector a text. Its padding depends on its own length, never on the others."""
        vectors = np.zeros((len(texts), self._model.config.hidden_size), np.float32)
        if not texts:
            return vectors
        rows = self._tokenizer(list(texts), truncation=True, max_length=_MAX_PIECES)["input_ids"]
        by_width = defaultdict(list)
        for index, row in enumerate(rows):
            by_width[_WIDTH_STEP * math.ceil(len(row) / _WIDTH_STEP)].append(index)
        for width, indices in by_width.items():
            size = _BATCH_PIECES // width
            for first in range(0, len(indices), size):
                batch = indices[first : first + size]
                vectors[batch] = self._encode([rows[index] for index in batch], width)
        return vectors

    def _encode(self, rows: list[list[int]], width: int) -> NDArray[np.float32]:
        padded = [row + [self._tokenizer.pad_token_id] * (width - len(row)) for row in rows]
        mask = torch.arange(width) < torch.tensor([[len(row)] for row in rows])
        ids, mask = torch.tensor(padded, device=self._device), mask.to(self._device)
        states = self._model(input_ids=ids, attention_mask=mask).last_hidden_state
        return nn.functional.normalize((states * mask[..., None]).sum(1), dim=1).cpu().numpy()
