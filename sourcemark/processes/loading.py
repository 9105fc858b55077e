"""Loads what a process keeps until it ends."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def hidden_from_gc() -> Iterator[None]:
    """Hides what is loaded from the garbage collector, which would walk it again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.collect()
        gc.freeze()
        gc.enable()
