"""What the reader should say of a window."""

from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcore.locating.windows import Window, WindowCutter
from mlcore.training.reader.mix import Lesson
from mlcore.training.reader.network import slots

_WRONG_LABELS = 0.03


class Target(NamedTuple):
    window: Window
    span: NDArray[np.float32]  # (slots, 2): the probability that the answer starts and ends there
    unanswered: float


def labelled(cutter: WindowCutter, lesson: Lesson, random: Random) -> Target:
    """The window that holds most of the answer, or any window if there is none."""
    windows, answer = cutter.cut(lesson.query, lesson.clauses), lesson.answer
    inside = [(w.clauses >= answer.start) & (w.clauses < answer.stop) for w in windows]
    at = int(np.argmax([i.sum() for i in inside])) if answer else random.randrange(len(windows))
    owners = slots(windows[at])
    first, last = owners[inside[at]][[0, -1]] if inside[at].any() else (0, 0)
    span = np.zeros((owners.max() + 1, 2), np.float32)
    span[first, 0] = span[last, 1] = 1
    return Target(windows[at], span, _WRONG_LABELS if first else 1 - _WRONG_LABELS)
