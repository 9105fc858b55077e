"""Proposes a requirement's kind, and what it asks for, from the teacher's words."""

from dataclasses import replace
from functools import lru_cache

from mlcore.requirements.classifier import ASPECTS, Aspect, log_odds
from mlcore.requirements.counts import limits
from mlcore.requirements.wording import wording_of
from mlcore.task import RequirementKind, Task


@lru_cache(1024)
def propose_kind(text: str, instructions: str = "") -> RequirementKind:
    """Return the likeliest kind. A count needs something to count, and wording words to match."""
    odds = log_odds(text)
    first, second, *_ = sorted(RequirementKind, key=odds.__getitem__, reverse=True)
    possible = {
        RequirementKind.COUNT: bool(limits(text)),
        RequirementKind.WORDING: bool(wording_of(text, instructions)),
    }
    if possible.get(first, True):
        return first
    return second if possible.get(second) else RequirementKind.TEACHER


def aspects_of(text: str, kind: RequirementKind) -> list[Aspect]:
    """Return what a requirement of this kind asks for: always one thing at least."""
    odds = log_odds(text)
    likeliest = max(ASPECTS[kind], key=odds.__getitem__)
    return [aspect for aspect in ASPECTS[kind] if aspect is likeliest or odds[aspect] > 0]


def with_kinds(task: Task) -> Task:
    """Return the task with a proposed kind for each requirement that has none."""
    requirements = (
        replace(one, kind=RequirementKind(one.kind or propose_kind(one.text, task.instructions)))
        for one in task.requirements
    )
    return replace(task, requirements=tuple(requirements))
