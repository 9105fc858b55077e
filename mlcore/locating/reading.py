"""Runs the reader over one essay for one question."""

from collections.abc import Sequence

import numpy as np
import torch

from mlcore.locating.network import Reader
from mlcore.locating.verification import Reading
from mlcore.locating.windows import NO_CLAUSE


@torch.inference_mode()
def read(reader: Reader, question: str, clauses: Sequence[str]) -> list[Reading]:
    """One window at a time: no padding is wasted, and nothing else can sway the result."""
    readings = []
    for window in reader.windows(question, clauses):
        logits = reader([window])
        probabilities = logits.span[0].cpu().double().softmax(0).numpy()
        owners = np.array(window.clauses)
        inside = owners != NO_CLAUSE
        start, end = (
            np.bincount(owners[inside], probabilities[inside, side], len(clauses)).astype(float)
            for side in (0, 1)
        )
        readings.append(Reading(start, end, float(logits.front)))
    return readings
