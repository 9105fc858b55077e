"""The reader of the paper's section 4.3: an encoder, span prediction and the front verifier."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from scipy.special import softmax

from mlcore.errors import ModelUnavailable
from mlcore.locating.adapter import FORMAT, Adapter
from mlcore.locating.passages import Passage
from mlcore.locating.queries import query_of, question_of
from mlcore.locating.verification import Floats, Reading
from mlcore.locating.windows import NO_CLAUSE, WindowCutter
from mlcore.runtime.checkpoint import Checkpoint
from mlcore.runtime.transformer import Transformer
from mlcore.task import Requirement

_WINDOWS_KEPT = 2048  # a few classes' drafts, in about 12 MB


class Reader:
    def __init__(
        self, checkpoint: Checkpoint, adapter: Adapter | None, device: str, *, int8: bool = True
    ) -> None:
        """With no adapter, the checkpoint must bring its own answer head."""
        self._cutter = WindowCutter(checkpoint)
        self._sees_task = adapter is not None and adapter.format == FORMAT
        tensors = adapter.tensors if adapter else _own_heads(checkpoint)
        self._span, self._front = (
            (tensors[f"{head}.weight"].astype(float).T, tensors[f"{head}.bias"].astype(float))
            for head in ("span", "front")
        )
        updates = {name.removeprefix("encoder."): values for name, values in tensors.items()}
        self._transformer = Transformer(checkpoint, updates, device=device, int8=int8)
        # A revised draft mostly has the same passages as the last.
        self._predict = lru_cache(_WINDOWS_KEPT)(self._predicted)
        self.forget = self._predict.cache_clear

    def read(
        self,
        requirement: Requirement,
        instructions: str,
        clauses: Sequence[str],
        passage: Passage,
    ) -> Iterator[Reading]:
        """Read some of an essay's clauses, a window at a time."""
        query = query_of(requirement, instructions) if self._sees_task else question_of(requirement)
        for window in self._cutter.cut(query, [clauses[at] for at in passage]):
            key = np.array([window.tokens, window.segments], np.int32).tobytes()
            probabilities, front = self._predict(key)
            inside = window.clauses != NO_CLAUSE
            owners = np.array(passage)[window.clauses[inside]]
            start, end = (
                np.bincount(owners, side, len(clauses)) for side in probabilities[inside].T
            )
            yield Reading(start.astype(float), end.astype(float), front)

    def _predicted(self, window: bytes) -> tuple[Floats, float]:
        """Each token's chance of starting and of ending the answer, and the front verifier."""
        tokens, segments = np.frombuffer(window, np.int32).reshape(2, -1).astype(np.int64)
        states = self._transformer.states(tokens, segments)
        probabilities = softmax(states @ self._span[0] + self._span[1], 0)  # equation 2
        answered, unanswered = states[0] @ self._front[0] + self._front[1]  # equation 3a
        return probabilities, float(unanswered - answered)


def _own_heads(checkpoint: Checkpoint) -> dict[str, np.ndarray]:
    weights = checkpoint.weights()
    if "qa_outputs.weight" not in set(weights):
        raise ModelUnavailable(
            f"The reader {checkpoint.name} cannot find answers: it has no answer head, and the "
            "adapter in use is for another model. Unset SOURCEMARK_READER, or make an adapter "
            "with “sourcemark tune-locator”."
        )
    weight, bias = weights["qa_outputs.weight"], weights["qa_outputs.bias"]
    front = {"front.weight": np.zeros_like(weight), "front.bias": np.zeros_like(bias)}
    return {"span.weight": weight, "span.bias": bias, **front}
