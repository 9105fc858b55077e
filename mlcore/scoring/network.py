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

Document = Sequence[Sequence[int]]  # word ids by sentence; no sentence and no document is empty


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
    def of(cls, documents: Sequence[Document]) -> "Batch":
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


def _masked_softmax(logits: Tensor, mask: Tensor) -> Tensor:
    return logits.masked_fill(~mask, -torch.inf).softmax(-1)


class SentenceReader(nn.Module):
    """Layers 2 to 4: convolution, attention pooling over words, and an LSTM over sentences."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.gap = config.kernel // 2
        self.convolution = nn.Conv1d(
            config.embedding, config.filters, config.kernel, padding=self.gap
        )
        self.attend = nn.Linear(config.filters, config.filters)
        self.weigh = nn.Linear(config.filters, 1, bias=False)
        self.lstm = nn.LSTM(config.filters, config.hidden, batch_first=True)

    def forward(self, embedded: Tensor, batch: Batch) -> Tensor:
        count = int(batch.mask.sum())
        # Zeros between sentences keep the convolution from reading across them.
        places = torch.arange(len(embedded)) + self.gap * batch.sentence
        stream = embedded.new_zeros(int(places[-1]) + 1, embedded.shape[1])
        stream = stream.index_copy(0, places, embedded)
        local = self.convolution(stream.T).T.contiguous().index_select(0, places).relu()  # (1)

        logits = self.weigh(self.attend(local).tanh()).squeeze(1)  # (2)
        top = logits.new_full((count,), -torch.inf)
        top = top.scatter_reduce(0, batch.sentence, logits.detach(), "amax")
        weights = (logits - top[batch.sentence]).exp()[:, None]
        total = weights.new_zeros(count, 1).index_add(0, batch.sentence, weights)
        pooled = local.new_zeros(count, local.shape[1])
        pooled = pooled.index_add(0, batch.sentence, weights * local) / total  # (3), (4)

        padded = pooled.new_zeros(*batch.mask.shape, pooled.shape[1])
        padded[batch.mask] = pooled
        # Padding comes last and the LSTM reads forwards, so no real sentence sees it.
        states: Tensor = self.lstm(padded)[0]  # (5) to (10): (B, S, hidden)
        return states


class CoAttention(nn.Module):
    """Layer 5: each essay sentence, made aware of the article."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.similarity = nn.Linear(3 * hidden, 1)

    def forward(self, essay: Tensor, article: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        # (11), term by term, which spares building a (B, S, A, 3 * hidden) tensor.
        for_essay, for_article, for_both = self.similarity.weight[0].chunk(3)
        similarity = (
            (essay @ for_essay)[..., None]
            + article @ for_article
            + (essay * for_both) @ article.T
            + self.similarity.bias
        )  # (B, S, A)
        from_article = similarity.softmax(-1) @ article  # (12), (13)
        attention = _masked_softmax(similarity.amax(-1), mask)  # (14)
        from_essay = attention[:, None] @ essay  # (15)
        aware = [essay, from_article, essay * from_article, essay * from_essay]  # (16)
        return torch.cat(aware, -1), attention


class CoAttentionNetwork(nn.Module):
    def __init__(self, embedding: nn.Module, config: NetworkConfig) -> None:
        super().__init__()
        self.embedding = embedding  # layer 1
        self.dropout = nn.Dropout(config.dropout)
        self.essay_reader = SentenceReader(config)
        self.article_reader = SentenceReader(config)
        self.co_attention = CoAttention(config.hidden)
        self.modelling = nn.LSTM(4 * config.hidden, config.hidden, batch_first=True)  # layer 6
        self.output = nn.Linear(config.hidden, 1)  # layer 7

    def forward(self, essays: Batch, article: Batch) -> Output:
        essay_states = self.essay_reader(self.dropout(self.embedding(essays.words)), essays)
        article_states = self.article_reader(self.dropout(self.embedding(article.words)), article)
        aware, attention = self.co_attention(essay_states, article_states[0], essays.mask)
        states = self.modelling(aware)[0]
        last = states[torch.arange(len(states)), essays.mask.sum(1) - 1]
        return Output(self.output(last).squeeze(1).sigmoid(), attention)  # (17)


class SelfAttentionNetwork(nn.Module):
    """The paper's baseline (Dong, Zhang and Yang, 2017), which does not read the article."""

    def __init__(self, embedding: nn.Module, config: NetworkConfig) -> None:
        super().__init__()
        self.embedding = embedding
        self.dropout = nn.Dropout(config.dropout)
        self.essay_reader = SentenceReader(config)
        self.attend = nn.Linear(config.hidden, config.hidden)
        self.weigh = nn.Linear(config.hidden, 1, bias=False)
        self.output = nn.Linear(config.hidden, 1)

    def forward(self, essays: Batch, article: Batch) -> Output:
        states = self.essay_reader(self.dropout(self.embedding(essays.words)), essays)
        attention = _masked_softmax(self.weigh(self.attend(states).tanh()).squeeze(2), essays.mask)
        pooled = (attention[:, None] @ states).squeeze(1)
        return Output(self.output(pooled).squeeze(1).sigmoid(), attention)
