"""Shares the models' work among the processor's cores."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar

import torch

_open: ContextVar[Executor | None] = ContextVar("cores", default=None)


@contextmanager
def one_task_a_core() -> Iterator[Executor]:
    """As many threads as torch may use, each computing alone. Nested uses share them.

    Cores that share a task wait for each other after every product, which wastes most of their
    time when anything else is running.
    """
    if shared := _open.get():
        yield shared
        return
    cores = torch.get_num_threads()
    pool = ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,))
    token = _open.set(pool)
    try:
        yield pool
    finally:
        _open.reset(token)
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)  # the initialiser also set the default for new threads
