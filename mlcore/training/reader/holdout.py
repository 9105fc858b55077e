"""Sets aside the cases that the rear verifier is fitted on."""

import zlib
from collections.abc import Sequence

from scipy.cluster.hierarchy import DisjointSet

from mlcore.training.reader.corpus import Case, Origin

_ONE_IN = 8


def hold_out(cases: Sequence[Case]) -> tuple[list[Case], list[Case]]:
    """(training, held out), sharing no essay and no task.

    No seed is involved, so an adapter that is tuned further has not seen its new slice.
    A school with too few tasks to spare one has essays held out instead.
    """
    links = DisjointSet([name for case in cases for name in (case.task, case.essay)])
    for case in cases:
        links.merge(case.task, case.essay)
    tasks = {case.task for case in cases}
    group = {task: min(links.subset(task) & tasks) for task in tasks}
    held = [_drawn(group[case.task]) and case.source != Origin.FAIRYTALES for case in cases]
    school = [i for i, case in enumerate(cases) if case.source == Origin.SCHOOL]
    if not 0 < sum(held[i] for i in school) < len(school) / 3:
        for i in school:
            held[i] = _drawn(cases[i].essay)
    return (
        [case for case, out in zip(cases, held, strict=True) if not out],
        [case for case, out in zip(cases, held, strict=True) if out],
    )


def _drawn(name: str) -> bool:
    return zlib.crc32(name.encode(errors="replace")) % _ONE_IN == 0
