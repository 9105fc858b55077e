"""Lets short work have the cores, while long work on another thread pauses between items."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_LONGEST_PAUSE_SECONDS = 3  # for each item, so that a stream of short work starves nothing

_first: set[int] = set()  # thread ids
_changed = threading.Condition()


@contextmanager
def going_first() -> Iterator[None]:
    """Pause other threads' models for as long as the block lasts."""
    _first.add(threading.get_ident())
    try:
        yield
    finally:
        with _changed:
            _first.remove(threading.get_ident())
            _changed.notify_all()


def giving_way(work: Callable[[_Item], _Result]) -> Callable[[_Item], _Result]:
    """Return `work`, made to wait before each item unless the caller is going first."""
    if threading.get_ident() in _first:
        return work

    def in_turn(item: _Item) -> _Result:
        with _changed:
            _changed.wait_for(lambda: not _first, _LONGEST_PAUSE_SECONDS)
        return work(item)

    return in_turn
