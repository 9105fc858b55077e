"""A pretrained transformer's files: its configuration, tokenizer and weights."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from mlcore.errors import ModelUnavailable
from mlcore.hub import fetch_model

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

_DEBERTA_V3 = {
    "model_type": "deberta-v2",
    "hidden_act": "gelu",
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
    "max_relative_positions": -1,
    "type_vocab_size": 0,
    "conv_kernel_size": None,
}
_NOT_THE_ENCODERS = ("qa_outputs.", "classifier.", "pooler.dense.")


class Checkpoint:
    def __init__(self, name: str, layers: int | None = None) -> None:
        """`name` is on the Hugging Face hub, or is a folder. Raises ModelUnavailable.

        With `layers`, only so many of its lowest are run.
        """
        self.name, self.folder = name, fetch_model(name)
        with self.reading():
            self.config: dict[str, Any] = json.loads((self.folder / "config.json").read_bytes())
        self._depth = {"num_hidden_layers": layers} if layers else {}
        self.config |= self._depth

    @property
    def labels(self) -> list[str]:
        """The classes of its own head, in order."""
        labels = self.config.get("id2label", {})
        return [labels[number].lower() for number in sorted(labels, key=int)]

    @property
    def uses_segments(self) -> bool:
        return bool(self.config.get("type_vocab_size", 0) > 1)

    @property
    def is_deberta_v3(self) -> bool:
        """Whether it is the architecture that `runtime.deberta` builds, in safetensors."""
        return (
            all(self.config.get(key) == value for key, value in _DEBERTA_V3.items())
            and (self.folder / "model.safetensors").is_file()
        )

    def weights(self) -> Mapping[str, Floats]:
        """Return the encoder's weights by name, and those of any head that it comes with."""
        if self.is_deberta_v3:
            with self.reading():
                return DebertaFile(self.folder)
        from transformers import AutoModelForQuestionAnswering

        model, report = self.load(
            AutoModelForQuestionAnswering, num_labels=2, output_loading_info=True
        )
        found = dict(model.base_model.named_parameters())
        if "qa_outputs.weight" not in report["missing_keys"]:
            found |= model.qa_outputs.named_parameters("qa_outputs")
        return {name: parameter.detach().numpy() for name, parameter in found.items()}

    @cached_property
    def fingerprint(self) -> str:
        """Tells encoders apart by their weights, whatever their names or folders."""
        digest, weights = hashlib.sha256(), self.weights()
        for name in sorted(weights):
            if not name.startswith(_NOT_THE_ENCODERS):
                start = (
                    weights.rows(name, 0, 64) if isinstance(weights, DebertaFile) else weights[name]
                )
                digest.update(start.ravel()[:64].tobytes())
        return digest.hexdigest()[:16]

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """Neither pads nor truncates. Models and threads share it, so long as none changes it."""
        with self.reading():
            if (self.folder / "tokenizer.json").is_file():
                return _tokenizer((self.folder / "tokenizer.json").read_bytes())
            from transformers import AutoTokenizer

            built = AutoTokenizer.from_pretrained(self.folder).backend_tokenizer
            return _tokenizer(built.to_str().encode())

    def load(self, model_class: Any, **options: Any) -> Any:
        """Return the model in float32, as one of transformers' classes builds it."""
        from transformers.utils import logging

        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        with self.reading():
            return model_class.from_pretrained(
                self.folder, dtype="float32", **self._depth, **options
            )

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # damaged files raise errors that share no base
            reason = str(error).strip().partition("\n")[0]
            raise ModelUnavailable(
                f"The model {self.name} could not be loaded: {reason}"
            ) from error


@lru_cache(2)
def _tokenizer(content: bytes) -> Tokenizer:
    """Every size of DeBERTa-v3 has the same one, which is large and slow to build."""
    tokenizer = Tokenizer.from_buffer(content)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "</s>" in an essay is only text
    return tokenizer


class DebertaFile(Mapping[str, Floats]):
    """A DeBERTa's weights, each read from the file only when it is asked for."""

    def __init__(self, folder: Path) -> None:
        opened: Any = safe_open(folder / "model.safetensors", "np")
        self._file = opened
        stored = (key for key in self._file.keys() if ".position_" not in key)  # noqa: SIM118
        self._keys = {key.removeprefix("deberta."): key for key in stored}

    def rows(self, name: str, start: int, end: int) -> Floats:
        part = self._file.get_slice(self._keys[name])
        return np.asarray(part[start : min(end, part.get_shape()[0])], np.float32)

    def embeddings(self, ids: NDArray[Any]) -> Floats:
        """Return each token's row of the word embeddings, which are most of the file."""
        table = self._file.get_slice(self._keys["embeddings.word_embeddings.weight"])
        distinct, places = np.unique(ids, return_inverse=True)
        rows = np.array([table[at : at + 1] for at in distinct.tolist()], np.float32)
        return rows.reshape(len(distinct), table.get_shape()[1])[places]

    def __getitem__(self, name: str) -> Floats:
        return np.asarray(self._file.get_tensor(self._keys[name]), np.float32)

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
