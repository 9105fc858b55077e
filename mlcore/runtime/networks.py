"""Puts stored weights into our own small networks."""

from typing import TypeVar

import torch
from torch import nn

from mlcore.errors import ModelUnavailable
from mlcore.runtime.weights import Arrays

_Network = TypeVar("_Network", bound=nn.Module)

# They are too small for cores to share, and cores that wait for each other slow everything else.
torch.set_num_threads(1)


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
