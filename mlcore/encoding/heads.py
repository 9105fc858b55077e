"""The small networks on top of the encoder that need nothing but the text itself.

Shapes: B documents, S sentences a document, N sentences and T pieces in a batch.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from mlcore.text.encoded import ELEMENTS, ERRORS, LANGUAGE_QUALITIES, SENTENCE_WIDTH, WIDTH

LAYERS = 8  # of the pretrained twelve; those above are shaped for entailment alone
POOLED_WIDTH = 2 * WIDTH + len(ERRORS) + 2


class SentenceOutput(NamedTuple):
    sentences: Tensor  # (N, SENTENCE_WIDTH) each sentence in its document's context
    qualities: Tensor  # (N, LANGUAGE_QUALITIES) logits
    elements: Tensor  # (N, ELEMENTS) logits


def normalised(rows: Tensor) -> Tensor:
    return nn.functional.layer_norm(rows.float(), [WIDTH])


def sum_by_sentence(values: Tensor, sentence: Tensor) -> Tensor:
    totals = values.new_zeros(int(sentence[-1]) + 1, values.shape[1])
    return totals.index_add(0, sentence, values)


def read_both_ways(lstm: nn.LSTM, padded: Tensor, lengths: Tensor) -> Tensor:
    """Run a bidirectional LSTM so that no document sees its padding."""
    packed = pack_padded_sequence(padded, lengths, batch_first=True, enforce_sorted=False)
    return pad_packed_sequence(lstm(packed)[0], batch_first=True, total_length=padded.shape[1])[0]


def two_layers(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))


class ErrorHead(nn.Module):
    """Says of each piece whether it is wrong, and how."""

    def __init__(self) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.1)
        self.layers = two_layers(WIDTH, WIDTH, len(ERRORS))

    def forward(self, states: Tensor) -> Tensor:
        logits: Tensor = self.layers(self.dropout(normalised(states)))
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
        self.context = nn.LSTM(
            SENTENCE_WIDTH, SENTENCE_WIDTH // 2, batch_first=True, bidirectional=True
        )
        self.norm = nn.LayerNorm(SENTENCE_WIDTH)
        self.qualities = two_layers(POOLED_WIDTH, 48, len(LANGUAGE_QUALITIES))
        self.elements = two_layers(SENTENCE_WIDTH, 96, len(ELEMENTS))

    def forward(self, pooled: Tensor, counts: Tensor) -> SentenceOutput:
        """`counts` gives the sentences in each document."""
        pooled = self.dropout((pooled - self.centre) / self.spread)
        alone = nn.functional.gelu(self.narrow(pooled))
        documents = list(torch.split(alone, counts.tolist()))
        padded = nn.utils.rnn.pad_sequence(documents, batch_first=True)
        real = torch.arange(padded.shape[1]) < counts[:, None]  # (B, S)
        sentences = self.norm(alone + read_both_ways(self.context, padded, counts)[real])
        return SentenceOutput(
            sentences, self.qualities(pooled), self.elements(self.dropout(sentences))
        )


class Heads(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.errors, self.meaning, self.sentences = ErrorHead(), MeaningHead(), SentenceHeads()
