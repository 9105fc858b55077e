"""Runs the reader over essays, each for one question."""

from collections.abc import Sequence

import numpy as np
import torch

from mlcore.cores import one_task_a_core
from mlcore.locating.network import Reader
from mlcore.locating.verification import Reading
from mlcore.locating.windows import NO_CLAUSE, Window

Asked = tuple[str, Sequence[str]]  # a question, and an essay's clauses


def read(reader: Reader, asked: Sequence[Asked]) -> list[list[Reading]]:
    """Each window is read by itself: no padding is wasted, and nothing else can sway the result."""
    # Cut here, since the tokenizer cannot be shared between threads.
    cut = [
        (index, window)
        for index, (question, clauses) in enumerate(asked)
        for window in reader.windows(question, clauses)
    ]
    readings: list[list[Reading]] = [[] for _ in asked]
    with one_task_a_core() as cores:
        started = {
            id(window): cores.submit(_read_window, reader, window, len(asked[index][1]))
            # Longest first, so that the cores finish together.
            for index, window in sorted(cut, key=lambda one: -len(one[1].tokens))
        }
        for index, window in cut:
            readings[index].append(started[id(window)].result())
    return readings


@torch.inference_mode()
def _read_window(reader: Reader, window: Window, clause_count: int) -> Reading:
    logits = reader([window])
    probabilities = logits.span[0].cpu().double().softmax(0).numpy()
    owners = np.array(window.clauses)
    inside = owners != NO_CLAUSE
    start, end = (
        np.bincount(owners[inside], probabilities[inside, side], clause_count).astype(float)
        for side in (0, 1)
    )
    return Reading(start, end, float(logits.front))
