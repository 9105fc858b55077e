"""What the reader should say of a window: by a label, or by a teacher model."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from mlcore.locating.windows import Window, WindowCutter
from mlcore.training.reader.mix import Lesson
from mlcore.training.reader.network import Network, slots

_WRONG_LABELS = 0.03
_TEMPERATURE = 1.5  # softened, the teacher also shows which clauses came second
_AT_ONCE = 128
_SORTED_TOGETHER = 40 * _AT_ONCE


class Target(NamedTuple):
    window: Window
    span: NDArray[np.float32]  # (slots, 2): the probability that the answer starts and ends there
    unanswered: float


def labelled(cutter: WindowCutter, lesson: Lesson, random: Random) -> Target:
    """The window that holds most of the answer, or any window if there is none."""
    windows, answer = cutter.cut(lesson.query, lesson.clauses), lesson.answer or range(0)
    inside = [(w.clauses >= answer.start) & (w.clauses < answer.stop) for w in windows]
    at = int(np.argmax([i.sum() for i in inside])) if answer else random.randrange(len(windows))
    owners = slots(windows[at])
    first, last = owners[inside[at]][[0, -1]] if inside[at].any() else (0, 0)
    span = np.zeros((owners.max() + 1, 2), np.float32)
    span[first, 0] = span[last, 1] = 1
    return Target(windows[at], span, _WRONG_LABELS if first else 1 - _WRONG_LABELS)


def taught(teacher: Network, lessons: Sequence[Lesson], random: Random) -> Iterator[Target]:
    """The teacher's opinion of each lesson, averaged with its label where it has one."""
    waiting = ((labelled(teacher.cutter, one, random), one.answer is not None) for one in lessons)
    while chunk := sorted(islice(waiting, _SORTED_TOGETHER), key=lambda x: len(x[0].window.tokens)):
        for first in range(0, len(chunk), _AT_ONCE):
            batch = chunk[first : first + _AT_ONCE]
            with torch.inference_mode():
                logits = teacher([target.window for target, _ in batch])
                spans = (logits.span / _TEMPERATURE).softmax(1).cpu().numpy()
                fronts = (logits.front / _TEMPERATURE).sigmoid().tolist()
            for (target, known), span, front in zip(batch, spans, fronts, strict=True):
                trust = 0.5 * known
                yield Target(
                    target.window,
                    trust * target.span + (1 - trust) * span[: len(target.span)],
                    trust * target.unanswered + (1 - trust) * front,
                )
