"""The pretrained sentence encoder: sentence meanings, word pieces and their embedding table."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray

from mlcore.errors import ModelUnavailable
from mlcore.hub import ModelSettings, fetch_model

_MAX_PIECES = 128
_BATCH_PIECES = 1024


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

    @cached_property
    def table(self) -> torch.Tensor:
        """One unit-length row for each word piece."""
        weight = self._model.get_input_embeddings().weight.detach().float().cpu()
        return torch.nn.functional.normalize(weight - weight.mean(0), dim=1)

    @property
    def fingerprint(self) -> NDArray[np.float32]:
        """Tells this encoder from another, whatever its name or folder."""
        return self.table[-1, :16].numpy()

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self._tokenizer.get_vocab())

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text's rows of `table`."""
        return self._tokenize(texts, add_special_tokens=False)

    @torch.inference_mode()
    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit vector a text. Texts are batched by exact length, so nothing is padded."""
        rows = self._tokenize(texts, add_special_tokens=True)
        by_length = defaultdict(list)
        for index, row in enumerate(rows):
            by_length[len(row)].append(index)
        vectors = np.zeros((len(texts), self._model.config.hidden_size), np.float32)
        for length, indices in by_length.items():
            size = _BATCH_PIECES // length
            for first in range(0, len(indices), size):
                batch = indices[first : first + size]
                ids = torch.tensor([rows[index] for index in batch], device=self._device)
                mean = self._model(input_ids=ids).last_hidden_state.float().mean(1)
                vectors[batch] = torch.nn.functional.normalize(mean, dim=1).cpu().numpy()
        return vectors

    def _tokenize(self, texts: Sequence[str], *, add_special_tokens: bool) -> list[list[int]]:
        if not texts:
            return []
        rows: list[list[int]] = self._tokenizer(
            list(texts),
            add_special_tokens=add_special_tokens,
            truncation=True,
            max_length=_MAX_PIECES,
        )["input_ids"]
        return rows
