"""The network that tells an essay's own sentences from those on another topic."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
import torch
from torch import Tensor, nn

from mlcore.flags.padding import Role, roles_by_wording
from mlcore.flags.topic_clues import CLUES, topic_clues
from mlcore.hub import ModelSettings
from mlcore.runtime.networks import load_network
from mlcore.runtime.weights import read_weights
from mlcore.text.comparison import Comparison

WEIGHTS_FILE = "topic.safetensors"
NEARLY_ALL = 0.75  # of the writer's own words
_WIDTH = 32
_SWITCH_COST = 2.5  # log-odds that a change of subject must make up for
_POSSIBLE, _LIKELY, _SURE = -2.0, 0.5, 3.0  # log-odds that a sentence is on another topic
_USUAL_SENTENCE = 18  # words


@dataclass(frozen=True)
class Sorted:
    """An essay's sentences, and the shares of the writer's own words that are off the topic."""

    roles: list[Role]
    likely_off: float = 0.0
    possibly_off: float = 0.0


class TopicNetwork(nn.Module):
    """Reads the sentences' clues in order. It sees no words, so it cannot learn a topic."""

    centre: Tensor
    spread: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(CLUES))
        self.register_buffer("spread", torch.ones(CLUES))
        self.alone = nn.Linear(CLUES, _WIDTH)
        self.context = nn.LSTM(_WIDTH, _WIDTH // 2, batch_first=True, bidirectional=True)
        self.output = nn.Linear(_WIDTH, 1)

    def forward(self, clues: Tensor) -> Tensor:
        """From (essays, sentences, CLUES), give the log-odds that each is off the topic."""
        alone = self.alone((clues - self.centre) / self.spread).tanh()
        odds: Tensor = 3 * self.output(self.context(alone)[0])[..., 0]
        return odds


class Topic:
    """The shipped topic network."""

    def __init__(self, settings: ModelSettings) -> None:
        arrays, self.name = read_weights(settings.weights_file(WEIGHTS_FILE), [])
        self._network = load_network(TopicNetwork(), arrays, WEIGHTS_FILE)

    @torch.inference_mode()
    def sort(self, essay: Comparison) -> Sorted:
        """Give each sentence its role. A passing general remark is not off the topic."""
        roles = roles_by_wording(essay)
        # Pasted sentences are passed over, or they would vouch for their neighbours.
        own = [number for number, role in enumerate(roles) if role is Role.COUNTED]
        if not own or not essay.index.passages:
            return Sorted(roles)
        sentences = [essay.sentences[number] for number in own]
        clues = topic_clues(sentences, essay.vectors[own], essay.index)
        odds = self._network(torch.from_numpy(clues)[None])[0].numpy()
        lengths = np.array([len(sentence.words) for sentence in sentences])
        weights = (lengths / _USUAL_SENTENCE).clip(max=1.5)
        possible, likely, sure = (
            _stretches(((odds - bar) * weights).tolist()) for bar in (_POSSIBLE, _LIKELY, _SURE)
        )
        likely_off, possibly_off = (
            float(lengths @ one / lengths.sum()) for one in (likely, possible)
        )
        # An essay of the writer's own reasons can look wholly off, and must not lose everything.
        for number in compress(own, sure if likely_off > NEARLY_ALL else likely):
            roles[number] = Role.OFF_TOPIC
        return Sorted(roles, likely_off, possibly_off)


def _stretches(odds: list[float]) -> list[bool]:
    """The marking with the highest sum of marked odds, less a cost for each switch (Viterbi)."""
    totals = (0.0, -_SWITCH_COST / 2)  # of the best marking that ends unmarked, and marked
    came_from = []
    for value in odds:
        kept, marked = totals
        came_from.append((marked - _SWITCH_COST > kept, marked > kept - _SWITCH_COST))
        totals = (max(kept, marked - _SWITCH_COST), max(marked, kept - _SWITCH_COST) + value)
    state = totals[1] > totals[0]
    marks = []
    for previous in reversed(came_from):
        marks.append(state)
        state = previous[state]
    return marks[::-1]
