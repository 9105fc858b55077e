"""Whether one short text follows from another, by a pretrained entailment model, untuned."""

from collections.abc import Sequence
from typing import NamedTuple

from scipy.special import ndtr, softmax

from mlcore.errors import ModelUnavailable
from mlcore.hub import ModelSettings
from mlcore.runtime.checkpoint import Checkpoint
from mlcore.runtime.transformer import Transformer, on_all_cores

_MOST_TOKENS = 254  # of each text


class Judgement(NamedTuple):
    """Probabilities, which add up to one."""

    contradiction: float
    entailment: float
    neutral: float


class Entailment:
    def __init__(self, settings: ModelSettings) -> None:
        checkpoint = Checkpoint(settings.entailment)
        self.name, self._labels = checkpoint.name, checkpoint.labels
        if not checkpoint.is_deberta_v3 or set(self._labels) != set(Judgement._fields):
            raise ModelUnavailable(f"The model {self.name} is not a DeBERTa-v3 for entailment.")
        self._tokenizer, weights = checkpoint.tokenizer, checkpoint.weights()
        self._transformer = Transformer(checkpoint, device=settings.torch_device())
        self._pooler = weights["pooler.dense.weight"], weights["pooler.dense.bias"]
        self._classifier = weights["classifier.weight"], weights["classifier.bias"]

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        """Judge each (premise, claim) by itself."""
        return on_all_cores(self._judge, pairs)

    def _judge(self, pair: tuple[str, str]) -> Judgement:
        texts = [self._tokenizer.encode(text, add_special_tokens=False) for text in pair]
        for text in texts:
            text.truncate(_MOST_TOKENS)
        first = self._transformer.states(self._tokenizer.post_process(texts[0], texts[1]).ids)[0]
        pooled = self._pooler[0] @ first + self._pooler[1]
        logits = self._classifier[0] @ (pooled * ndtr(pooled)) + self._classifier[1]  # GELU
        return Judgement(**dict(zip(self._labels, softmax(logits).tolist(), strict=True)))
