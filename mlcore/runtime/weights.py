"""The weights files: safetensors, with a clear error when one is damaged or does not fit."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load

from mlcore.errors import ModelUnavailable

Arrays = dict[str, NDArray[Any]]


def unpack(content: bytes, required: Iterable[str], what: str) -> Arrays:
    try:
        arrays: Arrays = load(content)
    except SafetensorError as error:
        raise ModelUnavailable(f"{what} is damaged.") from error
    if not arrays.keys() >= set(required):
        raise ModelUnavailable(f"{what} was made for another version of Sourcemark.")
    return arrays


def read_content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ModelUnavailable(f"The weights file {path} could not be read.") from error


def read_weights(path: Path, required: Iterable[str]) -> tuple[Arrays, str]:
    """Return the file's arrays, and a name that changes when they do."""
    content = read_content(path)
    name = f"{path.stem}-{sha256(content).hexdigest()[:8]}"
    return unpack(content, required, f"The weights file {path}"), name
