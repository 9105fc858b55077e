"""The co-attention network of Zhang and Litman (2018), and its self-attention baseline.

Equation numbers are those of "Co-Attention Based Neural Network for Source-Dependent Essay
Scoring". Shapes: B essays, S sentences an essay, A sentences in the article, T words in a batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from mlcore.scoring.network import CoAttention

Document = Sequence[Sequence[int]]  # word ids by sentence; no sentence and no document is empty
SENTENCE_WORDS = 50
BLANK, UNKNOWN = 0, 1  # word ids


@dataclass(frozen=True)
class NetworkConfig:
    """The defaults are the paper's Table 3."""

    embedding: int = 50
    kernel: int = 5
    filters: int = 100
    hidden: int = 100
    dropout: float = 0.5


class Batch(NamedTuple):
    """Documents laid end to end, so that no work is spent on padding words."""

    words: Tensor  # (T,)
    sentence: Tensor  # (T,) the sentence that each word is in
    mask: Tensor  # (B, S) true where a document has a sentence

    @classmethod
    def of(cls, documents: Sequence[Document], padded_to: int = 0) -> "Batch":
        """`padded_to` adds blank sentences, which the network reads, as in the authors' code."""
        documents = [[*one, *[[BLANK]] * (padded_to - len(one))] for one in documents]
        sentences = [sentence for document in documents for sentence in document]
        lengths = torch.tensor([len(sentence) for sentence in sentences])
        counts = torch.tensor([len(document) for document in documents])
        return cls(
            words=torch.from_numpy(np.concatenate(sentences)).long(),
            sentence=torch.repeat_interleave(lengths),
            mask=torch.arange(int(counts.max())) < counts[:, None],
        )


class Output(NamedTuple):
    score: Tensor  # (B,) from 0 to 1
    attention: Tensor  # (B, S), summing to 1 over an essay's sentences


def cut(sentences: Sequence[Sequence[int]]) -> Document:
    """Long sentences become several, so that no word is lost. No words become a blank."""
    size = SENTENCE_WORDS
    return [s[at : at + size] for s in sentences for at in range(0, len(s), size)] or [[BLANK]]


def _initialise(layer: nn.Module) -> None:
    """As Keras does, which the authors used."""
    if isinstance(layer, nn.Linear | nn.Conv1d):
        nn.init.xavier_uniform_(layer.weight)
        if layer.bias is not None:
            nn.init.zeros_(layer.bias)
    elif isinstance(layer, nn.LSTM):
        from_input, from_state, input_bias, state_bias = layer.parameters()
        nn.init.xavier_uniform_(from_input)
        nn.init.orthogonal_(from_state)
        nn.init.zeros_(input_bias)
        nn.init.zeros_(state_bias)
        nn.init.ones_(state_bias.chunk(4)[1].data)  # the forget gate


class WordDropout(nn.Dropout):
    """The same dropout, with its mask drawn in a way that is three times as fast on a CPU."""

    def forward(self, embedded: Tensor) -> Tensor:
        if not self.training:
            return embedded
        return embedded * torch.rand_like(embedded).ge_(self.p).div_(1 - self.p)


def _masked_softmax(logits: Tensor, mask: Tensor) -> Tensor:
    return logits.masked_fill(~mask, -torch.inf).softmax(-1)


class SentenceReader(nn.Module):
    """Layers 2 to 4: convolution, attention pooling over words, and an LSTM over sentences."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.gap = config.kernel // 2
        self.convolution = nn.Conv1d(config.embedding, config.filters, config.kernel)
        self.attend = nn.Linear(config.filters, config.filters)
        self.weigh = nn.Linear(config.filters, 1, bias=False)
        self.lstm = nn.LSTM(config.filters, config.hidden, batch_first=True)

    def forward(self, embedded: Tensor, batch: Batch) -> Tensor:
        # Zeros between sentences keep the convolution from reading across them.
        places = torch.arange(len(embedded)) + self.gap * batch.sentence
        stream = embedded.new_zeros(int(places[-1]) + 1, embedded.shape[1])
        stream = stream.index_copy(0, places, embedded)
        # (1). With ReLU, dropout's noise raises every activation, and scores fall when it is off.
        local = self._convolve(stream).index_select(0, places).tanh()

        pooled = self._pool(local, batch)

        padded = pooled.new_zeros(*batch.mask.shape, pooled.shape[1])
        padded[batch.mask] = pooled
        # Padding comes last and the LSTM reads forwards, so no real sentence sees it.
        states: Tensor = self.lstm(padded)[0]  # (5) to (10): (B, S, hidden)
        return states

    def _pool(self, local: Tensor, batch: Batch) -> Tensor:
        """(2) to (4), over a window of fixed size as in the paper: what is left of it is blank.

        The blanks are how the network knows a sentence's length. They are all alike, so one stands
        for them all, and their number does not depend on the batch.
        """
        assert self.convolution.bias is not None
        blank = self.convolution.bias.tanh()
        blanks = (SENTENCE_WORDS - batch.sentence.bincount()[:, None]).clamp(min=0)
        # Weights are relative to a blank's, and tanh bounds them.
        logits = self.weigh(self.attend(local).tanh()) - self.weigh(self.attend(blank).tanh())
        weights = logits.float().exp()
        total = blanks.float().index_add(0, batch.sentence, weights)
        return (blanks * blank).index_add(0, batch.sentence, weights * local) / total

    def _convolve(self, stream: Tensor) -> Tensor:
        """As a picture one row high, channels last: a third faster than Conv1d's own forward."""
        picture = stream[None, None].permute(0, 3, 1, 2)
        weight, bias = self.convolution.weight[:, :, None], self.convolution.bias
        filtered = nn.functional.conv2d(picture, weight, bias, padding=(0, self.gap))
        return filtered.permute(0, 2, 3, 1)[0, 0]


class CoAttentionNetwork(nn.Module):
    def __init__(self, embedding: nn.Module, config: NetworkConfig) -> None:
        super().__init__()
        self.dropout = WordDropout(config.dropout)
        self.essay_reader = SentenceReader(config)
        self.article_reader = SentenceReader(config)
        self.co_attention = CoAttention(config.hidden)
        self.modelling = nn.LSTM(4 * config.hidden, config.hidden, batch_first=True)  # layer 6
        self.output = nn.Linear(config.hidden, 1)  # layer 7
        self.apply(_initialise)
        self.embedding = embedding  # layer 1, which comes initialised

    def forward(self, essays: Batch, article: Batch) -> Output:
        essay_states = self.essay_reader(self.dropout(self.embedding(essays.words)), essays)
        article_states = self.article_reader(self.dropout(self.embedding(article.words)), article)
        aware, attention = self.co_attention(essay_states, article_states, essays.mask)
        states = self.modelling(aware)[0]
        last = states[torch.arange(len(states)), essays.mask.sum(1) - 1]
        return Output(self.output(last).squeeze(1).sigmoid(), attention)  # (17)


class SelfAttentionNetwork(nn.Module):
    """The paper's baseline (Dong, Zhang and Yang, 2017), which does not read the article."""

    def __init__(self, embedding: nn.Module, config: NetworkConfig) -> None:
        super().__init__()
        self.dropout = WordDropout(config.dropout)
        self.essay_reader = SentenceReader(config)
        self.attend = nn.Linear(config.hidden, config.hidden)
        self.weigh = nn.Linear(config.hidden, 1, bias=False)
        self.output = nn.Linear(config.hidden, 1)
        self.apply(_initialise)
        self.embedding = embedding

    def forward(self, essays: Batch, article: Batch) -> Output:
        states = self.essay_reader(self.dropout(self.embedding(essays.words)), essays)
        attention = _masked_softmax(self.weigh(self.attend(states).tanh()).squeeze(2), essays.mask)
        pooled = (attention[:, None] @ states).squeeze(1)
        return Output(self.output(pooled).squeeze(1).sigmoid(), attention)
