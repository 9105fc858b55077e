"""What each fold's model found in the essays that it never saw, kept for fitting and measuring."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.encoding.heads import FAULTS
from mlcore.text.encoded import unit

Row = dict[str, Any]
_NAMES = ("corpus", "prompt", "id", "alteration")
_BY_ESSAY = ("content", "relevance", "language", "wrong_content", "wrong_relevance")


def save_held_out(path: Path, found: Iterable[Row]) -> None:
    rows = [_row(one) for one in found]
    arrays: dict[str, Any] = {name: np.array([row[name] for row in rows]) for name in _NAMES}
    for name in rows[0].keys() - set(_NAMES):
        values = [np.atleast_1d(row[name]) for row in rows]
        arrays[name] = np.concatenate(values)
        arrays[f"{name}.sizes"] = np.array([len(value) for value in values])
    np.savez(path, **arrays)


def _row(found: Row) -> Row:
    """Keep sentences' vectors only where a scorer will be measured on them."""
    example, pooled = found["essay"].example, found["essay"].pooled
    scored = example.corpus in ("long", "short") and not example.alteration
    counted = example.counted & scored
    words = np.exp(example.own.marks[:, 0])
    meaning = unit(np.sqrt(words[example.counted]) @ np.float32(pooled.meaning[example.counted]))
    return {
        **{name: getattr(example, name) for name in _NAMES},
        **{name: np.float32(found[name]) for name in _BY_ESSAY},
        "counted": example.counted,
        "aware": np.rint(127 * found["aware"][: counted.sum()]).astype(np.int8),
        "qualities": found["qualities"][counted].astype(np.float16),
        "faults": pooled.rows[counted, FAULTS],
        "meaning": np.rint(400 * meaning[: len(meaning) * scored]).clip(-127, 127).astype(np.int8),
        "elements": np.rint(255 * found["elements"]).astype(np.uint8),
    }


def load_held_out(path: Path) -> Iterator[Row]:
    with np.load(path) as file:
        columns: dict[str, list[Any] | NDArray[Any]] = {n: file[n].tolist() for n in _NAMES}
        for name in file.files:
            if f"{name}.sizes" in file.files:
                columns[name] = np.split(file[name], np.cumsum(file[f"{name}.sizes"])[:-1])
    for values in zip(*columns.values(), strict=True):
        yield dict(zip(columns, values, strict=True))


def shares_of(row: Row) -> NDArray[np.float32]:
    """Return the networks' share of the scale for each of `examples.TRAITS`."""
    return np.concatenate([row["content"], row["language"]])
