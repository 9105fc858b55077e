"""The small networks on top of the encoder that need nothing but the text itself.

Shapes: B documents, S sentences a document, N sentences and T pieces in a batch.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from mlcore.text.encoded import ELEMENTS, ERRORS, LANGUAGE_QUALITIES, SENTENCE_WIDTH, WIDTH

LAYERS = 8  # of the pretrained twelve; those above are shaped for entailment alone
POOLED_WIDTH = 2 * WIDTH + len(ERRORS) + 2
FAULTS = slice(2 * WIDTH, -2)  # of a pooled row
_ERROR_WIDTH = 128


class SentenceOutput(NamedTuple):
    sentences: Tensor  # (N, SENTENCE_WIDTH) each sentence in its document's context
    qualities: Tensor  # (N, LANGUAGE_QUALITIES) logits
    elements: Tensor  # (N, ELEMENTS) logits


def normalised(rows: Tensor) -> Tensor:
    return nn.functional.layer_norm(rows.float(), [WIDTH])


def sum_by_sentence(values: Tensor, sentence: Tensor) -> Tensor:
    totals = values.new_zeros(int(sentence[-1]) + 1, values.shape[1])
    return totals.index_add(0, sentence, values)


class BothWays(nn.Module):
    """A bidirectional LSTM in which no document sees its padding. Packing is slow on a CPU."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(width, width // 2, batch_first=True)
        self.backwards = nn.LSTM(width, width // 2, batch_first=True)

    def forward(self, padded: Tensor, lengths: Tensor) -> Tensor:
        places = (lengths[:, None] - 1 - torch.arange(padded.shape[1])) % padded.shape[1]
        turned = places[..., None]  # each document end first, and its padding still last
        back = self.backwards(padded.take_along_dim(turned, 1))[0].take_along_dim(turned, 1)
        return torch.cat([self.forwards(padded)[0], back], -1)


def two_layers(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))


class ErrorHead(nn.Module):
    """Says of each piece whether it is wrong, and how, from it and the two on either side."""

    def __init__(self) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.2)
        self.narrow = nn.Linear(WIDTH, _ERROR_WIDTH)
        self.context = nn.ModuleList(nn.Linear(3 * _ERROR_WIDTH, _ERROR_WIDTH) for _ in range(2))
        self.kinds = nn.Linear(_ERROR_WIDTH, len(ERRORS))

    def forward(self, states: Tensor) -> Tensor:
        """`states` are a text's, (T, WIDTH), or a batch of runs of pieces."""
        rows = nn.functional.gelu(self.narrow(self.dropout(normalised(states))))
        for layer in self.context:
            padded = nn.functional.pad(self.dropout(rows), (0, 0, 1, 1))
            three = [padded[..., :-2, :], padded[..., 1:-1, :], padded[..., 2:, :]]
            rows = rows + nn.functional.gelu(layer(torch.cat(three, -1)))
        logits: Tensor = self.kinds(rows)
        return logits


class MeaningHead(nn.Module):
    """Gives each sentence a unit vector, near to those of sentences that say the like."""

    def __init__(self) -> None:
        super().__init__()
        self.weigh = two_layers(2 * WIDTH, 32, 1)
        self.project = nn.Linear(2 * WIDTH, WIDTH)

    def forward(self, states: Tensor, embeddings: Tensor, sentence: Tensor) -> Tensor:
        # The words' own embeddings carry their sense to topics that training never met.
        both = torch.cat([normalised(embeddings), normalised(states)], 1)
        weights = nn.functional.softplus(self.weigh(both)) + 1e-4
        mean = sum_by_sentence(weights * both, sentence) / sum_by_sentence(weights, sentence)
        return nn.functional.normalize(self.project(mean), dim=1)


def pool(states: Tensor, errors: Tensor, sentence: Tensor, opens: Tensor) -> Tensor:
    """Return each sentence's pieces as one row, (N, POOLED_WIDTH). `errors` are probabilities.

    Its first pieces are given apart, since "However" or "In conclusion" is lost in a mean.
    """
    states = normalised(states)
    lengths = sentence.bincount()[:, None].float()
    place = torch.arange(len(sentence)) - (lengths.cumsum(0) - lengths)[sentence, 0]
    opening = sum_by_sentence(states * (place < 3)[:, None], sentence) / lengths.clamp(max=3)
    rates = sum_by_sentence(errors, sentence) / lengths
    mean = sum_by_sentence(states, sentence) / lengths
    return torch.cat([mean, opening, rates.sqrt(), lengths.log(), opens[:, None].float()], 1)


class SentenceHeads(nn.Module):
    """Reads a document's pooled sentences in order."""

    centre: Tensor
    spread: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(POOLED_WIDTH))
        self.register_buffer("spread", torch.ones(POOLED_WIDTH))
        self.narrow = nn.Linear(POOLED_WIDTH, SENTENCE_WIDTH)
        self.dropout = nn.Dropout(0.2)
        self.context = BothWays(SENTENCE_WIDTH)
        self.norm = nn.LayerNorm(SENTENCE_WIDTH)
        self.qualities = nn.Linear(POOLED_WIDTH, len(LANGUAGE_QUALITIES))
        self.elements = two_layers(SENTENCE_WIDTH, 96, len(ELEMENTS))

    def forward(self, pooled: Tensor, counts: Tensor) -> SentenceOutput:
        """`counts` gives the sentences in each document."""
        alone = nn.functional.gelu(self.narrow(self.dropout((pooled - self.centre) / self.spread)))
        documents = list(torch.split(alone, counts.tolist()))
        padded = nn.utils.rnn.pad_sequence(documents, batch_first=True)
        real = torch.arange(padded.shape[1]) < counts[:, None]  # (B, S)
        sentences = self.norm(alone + self.context(padded, counts)[real])
        return SentenceOutput(
            sentences, self.qualities(pooled), self.elements(self.dropout(sentences))
        )


class Heads(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.errors, self.meaning, self.sentences = ErrorHead(), MeaningHead(), SentenceHeads()
