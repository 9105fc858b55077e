"""The scoring network: Zhang and Litman's co-attention, over the encoder's sentences.

Equation numbers are those of "Co-Attention Based Neural Network for Source-Dependent Essay
Scoring" (2018). Shapes: B essays, S sentences an essay, A sentences in a task.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from mlcore.encoding.heads import BothWays, two_layers
from mlcore.scoring import AWARE_WIDTH, CONTENT_TRAITS, SUMMARY_WIDTH
from mlcore.scoring.marks import MARKS
from mlcore.text.encoded import ELEMENTS, SENTENCE_WIDTH

_LIKENESSES = 3
# A sentence's stored numbers begin with `_amounts` and `_signs`, which the judge reads directly.
_AMOUNTS, _SIGNS = 5, 4
_PLAIN = _AMOUNTS + _SIGNS
_USUAL_AMOUNTS = (5.1, 4.7, 4.4, 4.5, 3.5)  # logarithms, halfway from a paragraph to an essay
_MASKED = -1e4


class EssayBatch(NamedTuple):
    """The sentences that count towards each essay's score, padded."""

    sentences: Tensor  # (B, S, SENTENCE_WIDTH)
    meaning: Tensor  # (B, S, WIDTH)
    marks: Tensor  # (B, S, MARKS)
    elements: Tensor  # (B, S, ELEMENTS) probabilities
    mask: Tensor  # (B, S)


class TaskBatch(NamedTuple):
    """The sentences of each essay's prompt and articles, padded."""

    sentences: Tensor  # (B, A, SENTENCE_WIDTH)
    meaning: Tensor  # (B, A, WIDTH)
    in_prompt: Tensor  # (B, A)
    in_article: Tensor  # (B, A)


class Attended(NamedTuple):
    aware: Tensor  # (B, S, AWARE_WIDTH) from -1 to 1
    attention: Tensor  # (B, S), summing to 1 over an essay's sentences
    relevance: Tensor  # (B,) log-odds that the essay is on this article and not another


class CoAttention(nn.Module):
    """The paper's layer 5: each essay sentence, made aware of the article."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.similarity = nn.Linear(3 * width, 1)

    def forward(
        self, essay: Tensor, article: Tensor, mask: Tensor, prior: Tensor | float = 0.0
    ) -> tuple[Tensor, Tensor]:
        """`prior` is added to the similarities, and hides the article's padding."""
        # (11), term by term, which spares building a (B, S, A, 3 * width) tensor.
        for_essay, for_article, for_both = self.similarity.weight[0].chunk(3)
        similarity = (
            (essay @ for_essay)[..., None]
            + (article @ for_article)[:, None]
            + (essay * for_both) @ article.mT
            + self.similarity.bias
            + prior
        )  # (B, S, A)
        from_article = similarity.softmax(-1) @ article  # (12), (13)
        attention = similarity.amax(-1).masked_fill(~mask, -torch.inf).softmax(-1)  # (14)
        from_essay = attention[:, None] @ essay  # (15)
        aware = [essay, from_article, essay * from_article, essay * from_essay]  # (16)
        return torch.cat(aware, -1), attention


class Attender(nn.Module):
    """Relates an essay's sentences to its task's. What it gives is stored with the essay."""

    def __init__(self) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.3)
        self.essay = nn.Linear(SENTENCE_WIDTH, AWARE_WIDTH)
        self.article = nn.Linear(SENTENCE_WIDTH, AWARE_WIDTH)
        self.co_attention = CoAttention(AWARE_WIDTH)
        self.sharpness = nn.Parameter(torch.ones(()))
        self.mix = nn.Linear(4 * AWARE_WIDTH, AWARE_WIDTH - _PLAIN)
        self.mix_measures = two_layers(len(MARKS) + _LIKENESSES, 64, AWARE_WIDTH - _PLAIN)
        # It sees only measures of likeness, so it cannot learn the training topics by heart.
        self.relevance = two_layers(len(MARKS) + _LIKENESSES, 64, 1)

    def forward(self, essays: EssayBatch, task: TaskBatch) -> Attended:
        likeness = essays.meaning @ task.meaning.mT  # (B, S, A)
        in_task = task.in_prompt | task.in_article
        # Less their mean, the task's sentences say which part is meant but hardly which topic.
        parts = task.sentences - _mean(task.sentences, in_task)[:, None]
        aware, attention = self.co_attention(
            self.essay(self.dropout(essays.sentences)).tanh(),
            self.article(parts).tanh(),
            essays.mask,
            8 * self.sharpness * likeness + _MASKED * ~in_task[:, None],
        )
        topic = nn.functional.normalize((task.meaning * task.in_article[..., None]).sum(1), dim=1)
        likenesses = [
            (likeness * task.in_article[:, None]).amax(-1),
            (likeness * task.in_prompt[:, None]).amax(-1),
            (essays.meaning * topic[:, None]).sum(-1),
        ]
        has_article = task.in_article.any(1)
        measures = torch.cat([essays.marks, 3 * torch.stack(likenesses, -1)], -1)
        relevance = 4 * _mean(self.relevance(measures), essays.mask)[:, 0]
        mixed = (self.mix(self.dropout(aware)) + self.mix_measures(measures)).tanh()
        return Attended(
            aware=torch.cat([_amounts(essays), _signs(essays), mixed], -1),
            attention=attention,
            relevance=relevance.where(has_article, 20.0),
        )


def _chance(essays: EssayBatch, part: str) -> Tensor:
    return essays.elements[..., ELEMENTS.index(part)]


def _amounts(essays: EssayBatch) -> Tensor:
    """Return each sentence's words, new words, new details, words of support and of claims."""
    marks = essays.marks
    words = (marks[..., MARKS.index("words")] + 2.5).exp()
    new_words = words * marks[..., MARKS.index("new_terms")] / 2
    new_details = marks[..., MARKS.index("new_details")].expm1()
    parts = [words * _chance(essays, part) for part in ("support", "claim")]
    return (torch.stack([words, new_words, 4 * new_details, *parts], -1) / 64).clamp(max=1)


def _signs(essays: EssayBatch) -> Tensor:
    """Return each sentence's chance of three parts, and how well it follows the one before."""
    before = nn.functional.pad(essays.meaning, (0, 0, 1, -1))
    usual = _mean(essays.meaning, essays.mask)[:, None]
    follows = (essays.meaning * (before - usual)).sum(-1).clamp(-1, 1)
    parts = [_chance(essays, part) for part in ("lead", "position", "conclusion")]
    return torch.stack([*parts, follows], -1)


class Judge(nn.Module):
    """The paper's layers 6 and 7, with an output for each of `CONTENT_TRAITS`.

    They correct a line through how much the essay says. A few thousand essays are too few for
    the layers to find that line themselves.
    """

    def __init__(self) -> None:
        super().__init__()
        self.modelling = BothWays(AWARE_WIDTH)
        self.summarise = nn.Linear(2 * AWARE_WIDTH + 1, SUMMARY_WIDTH - _PLAIN - 1)
        self.output = nn.Linear(SUMMARY_WIDTH, len(CONTENT_TRAITS))
        self.dropout = nn.Dropout(0.3)
        with torch.no_grad():
            self.output.weight.zero_()
            self.output.weight[:, :4] = torch.tensor([-0.25, 0.2, 1.0, 0.1])  # kind, amounts
            self.output.bias.fill_(-0.1)

    def forward(self, aware: Tensor, lengths: Tensor, is_essay: Tensor) -> Tensor:
        """Return shares of the scale, (B, traits). `is_essay` is false for shorter writing."""
        shares: Tensor = self.output(self.summary(aware, lengths, is_essay)).sigmoid()  # (17)
        return shares

    def summarise_each(self, essays: Sequence[Tensor], is_essay: bool) -> Tensor:
        """Return `summary` of essays that are given without padding."""
        padded = nn.utils.rnn.pad_sequence(list(essays), batch_first=True)
        lengths = torch.tensor([len(essay) for essay in essays])
        return self.summary(padded, lengths, torch.full([len(essays)], is_essay))

    def summary(self, aware: Tensor, lengths: Tensor, is_essay: Tensor) -> Tensor:
        counts = lengths.to(aware.device)[:, None]
        mask = torch.arange(aware.shape[1], device=aware.device) < counts
        states = aware + self.modelling(aware, lengths)
        kind = 2 * is_essay[:, None].float() - 1
        amounts = (8 + 64 * (aware[..., :_AMOUNTS] * mask[..., None]).sum(1)).log()
        # An essay is expected to say about four times as much as a paragraph.
        amounts = amounts - torch.tensor(_USUAL_AMOUNTS) - 0.7 * kind
        peak = states.masked_fill(~mask[..., None], _MASKED).amax(1)
        read = self.dropout(torch.cat([_mean(states, mask), peak / 4], 1))
        corrections = 0.5 * self.summarise(torch.cat([read, kind], 1)).tanh()
        return torch.cat([kind, amounts, _shape(aware, mask) * (kind > 0), corrections], 1)


def _shape(aware: Tensor, mask: Tensor) -> Tensor:
    """Return how surely an essay opens first, takes a position and concludes last, and its flow."""
    lead, position, conclusion, follows = (aware[..., _AMOUNTS:_PLAIN] * mask[..., None]).unbind(-1)
    counts = mask.sum(1)
    late = (mask.cumsum(1) / counts[:, None]).square()
    early = (1 - late.sqrt()).square()
    peaks = [(lead + position) * early, position, conclusion * late]
    return torch.stack([*(2 * one.amax(1) - 1 for one in peaks), 8 * follows.sum(1) / counts], 1)


def _mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
