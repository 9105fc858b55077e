"""Runs the reader over essays, each for one question."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch

from mlcore.locating.network import Reader
from mlcore.locating.verification import Reading
from mlcore.locating.windows import NO_CLAUSE, Window

Asked = tuple[str, Sequence[str]]  # a question, and an essay's clauses


def read(reader: Reader, asked: Sequence[Asked]) -> list[list[Reading]]:
    """Each window is read by itself: no padding is wasted, and nothing else can sway the result.

    Each core takes whole windows. Cores that share one wait for each other after every product,
    which wastes most of their time when anything else is running.
    """
    # Cut here, since the tokenizer cannot be shared between threads.
    cut = [[(w, len(clauses)) for w in reader.windows(q, clauses)] for q, clauses in asked]
    cores = torch.get_num_threads()
    pool = ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,))
    try:
        started = [[pool.submit(_read_window, reader, *one) for one in essay] for essay in cut]
        return [[window.result() for window in essay] for essay in started]
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)  # the initialiser also set the default for new threads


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
