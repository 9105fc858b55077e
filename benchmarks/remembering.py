"""An encoder that remembers its sentences on disk, since the benchmarks read the same essays."""

import argparse
from collections.abc import Sequence
from hashlib import sha1
from pathlib import Path

import numpy as np

from benchmarks import corpus
from mlcore.hub import ModelSettings
from mlcore.scoring.encoder import Encoder
from mlcore.text.encoded import Vectors

_WORTH_SAVING = 500


class RememberingEncoder(Encoder):
    def __init__(self, folder: Path | None) -> None:
        super().__init__(ModelSettings.from_environment())
        self._folder = folder / self.name.replace("/", "--") if folder else None
        self._known: dict[str, Vectors] = {}
        for path in sorted(self._folder.glob("*.npz")) if self._folder else []:
            with np.load(path) as saved:
                self._known.update(zip(saved["keys"].tolist(), saved["vectors"], strict=True))

    def encode(self, texts: Sequence[str]) -> Vectors:
        keys = [sha1(text.encode()).hexdigest()[:16] for text in texts]
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in self._known}
        vectors = super().encode(list(new.values()))
        self._known.update(zip(new, vectors, strict=True))
        if self._folder and len(new) >= _WORTH_SAVING:
            self._folder.mkdir(parents=True, exist_ok=True)
            np.savez(self._folder / next(iter(new)), keys=list(new), vectors=vectors)
        rows = [self._known[key] for key in keys]
        return np.array(rows, np.float32).reshape(-1, vectors.shape[1])


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = corpus.parser(description)
    arguments.add_argument("--cache", type=Path, help="a folder to keep sentence encodings in")
    return arguments
