"""The network that says whether an essay takes a position at all.

The encoder learnt the parts from essays that nearly all have one, so it always finds a candidate.
"""

import numpy as np
import torch
from torch import Tensor, nn

from mlcore.hub import ModelSettings
from mlcore.runtime.networks import load_network
from mlcore.runtime.weights import read_weights
from mlcore.text.encoded import ELEMENTS, SENTENCE_WIDTH, WIDTH, Encoded, Vectors

WEIGHTS_FILE = "position.safetensors"
_CLUES = 2 * WIDTH + SENTENCE_WIDTH + len(ELEMENTS)
_WIDTH = 64
_DROPOUT = 0.3


def clues_of(encoded: Encoded) -> Tensor:
    """Return a row for each sentence."""
    parts = encoded.states, encoded.sentences, np.log(encoded.elements + 1e-3)
    return torch.from_numpy(np.hstack(parts))


class PositionNetwork(nn.Module):
    centre: Tensor
    spread: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(_CLUES))
        self.register_buffer("spread", torch.ones(_CLUES))
        self.dropout = nn.Dropout(_DROPOUT)
        self.hidden = nn.Linear(_CLUES, _WIDTH)
        self.output = nn.Linear(_WIDTH, 1)

    def forward(self, clues: Tensor) -> Tensor:
        """Give each sentence's log-odds of stating a position. An essay's odds are their sum."""
        hidden = self.hidden(self.dropout((clues - self.centre) / self.spread))
        odds: Tensor = self.output(self.dropout(nn.functional.gelu(hidden)))[:, 0]
        return odds


class Position:
    """The shipped position network."""

    def __init__(self, settings: ModelSettings) -> None:
        arrays, _ = read_weights(settings.weights_file(WEIGHTS_FILE), [])
        self._network = load_network(PositionNetwork(), arrays, WEIGHTS_FILE)

    @torch.inference_mode()
    def odds(self, encoded: Encoded) -> Vectors:
        """Return each sentence's odds of stating a position."""
        odds: Vectors = self._network(clues_of(encoded)).exp().numpy()
        return odds
