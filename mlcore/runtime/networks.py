"""Loads and runs our own small networks."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import torch
from torch import nn

from mlcore.errors import ModelUnavailable
from mlcore.runtime.weights import Arrays

_Network = TypeVar("_Network", bound=nn.Module)


@contextmanager
def on_one_core() -> Iterator[None]:
    """Hold torch to the calling thread, and then give back the caller's own setting.

    These networks are too small for cores to share: they would only wait for each other.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def part_of(arrays: Arrays, name: str) -> Arrays:
    """Return the arrays whose names start with `name` and a dot, without that start."""
    start = f"{name}."
    return {key.removeprefix(start): one for key, one in arrays.items() if key.startswith(start)}


def load_network(network: _Network, arrays: Arrays, what: str) -> _Network:
    try:
        network.load_state_dict({name: torch.tensor(value) for name, value in arrays.items()})
    except RuntimeError as error:
        raise ModelUnavailable(f"{what} was made for another version of Sourcemark.") from error
    return network.eval()
