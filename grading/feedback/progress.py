"""What got better from one draft to the next, and what did not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from grading.feedback.annotations import ELEMENT, Annotation, Tag, sure
from grading.feedback.content import Feedback, Met
from mlcore.findings import Part, Use
from mlcore.requirements.naming import Packet
from mlcore.requirements.notes import counted
from mlcore.task import RequirementKind, Task

_RANKS = {Met.NO: 0, Met.PARTLY: 1, Met.YES: 2}
_DONE = {Met.NO: "not yet", Met.PARTLY: "partly done", Met.YES: "done"}
_PARTS = {
    Part.POSITION: "Your position",
    Part.COUNTERCLAIM: "The other side’s view",
    Part.CONCLUSION: "A conclusion",
}


class Trend(StrEnum):
    BETTER = "Better"
    SAME = "Still to work on"
    WORSE = "Look at this again"


@dataclass(frozen=True)
class Difference:
    trend: Trend
    subject: str
    now: str
    before: str

    def __str__(self) -> str:
        if self.now == self.before:
            return f"{self.now}, as last time"
        return f"{self.now}; last time {self.before}"


def progress(task: Task, before: Feedback, after: Feedback) -> dict[Trend, list[Difference]]:
    """Return the differences by trend. What was right both times is left out."""
    found = [*_scores(before, after), *_requirements(before, after)]
    if before.text and after.text:  # otherwise one of them has no marks to count
        found += [*_evidence(task, before, after), *_parts(before, after)]
    grouped = {trend: [one for one in found if one.trend is trend] for trend in Trend}
    return {trend: differences for trend, differences in grouped.items() if differences}


def _trend(before: float, now: float) -> Trend:
    return Trend.BETTER if now > before else Trend.WORSE if now < before else Trend.SAME


def _scores(before: Feedback, after: Feedback) -> Iterator[Difference]:
    earlier = {level.key: level.score for level in before.levels}
    for level in after.levels:
        was = earlier.get(level.key)
        if was is not None and not was == level.score == level.maximum:
            now, then = (f"{score:g} out of {level.maximum:g}" for score in (level.score, was))
            yield Difference(_trend(was, level.score), level.name, now, then)


def _requirements(before: Feedback, after: Feedback) -> Iterator[Difference]:
    earlier = {line.key: line.met for line in before.requirements if line.met in _RANKS}
    for line in after.requirements:
        was = earlier.get(line.key)
        if was and line.met in _RANKS and not was == line.met == Met.YES:
            trend = _trend(_RANKS[was], _RANKS[line.met])
            yield Difference(trend, line.text.rstrip("."), _DONE[line.met], _DONE[was])


def _evidence(task: Task, before: Feedback, after: Feedback) -> Iterator[Difference]:
    if not task.has_article:
        return
    packet = Packet(task)

    def used(feedback: Feedback) -> tuple[int, int]:
        own = sure(feedback.evidence)
        sources = {packet.source_of(one.source) for one in own if one.source}
        return len({one.source or one.start for one in own}), len(sources)

    def described(details: int, sources: int) -> str:
        where = f" from {counted(sources, 'source')}" if sources and len(packet) > 1 else ""
        return counted(details, "detail") + where if details else "none"

    was, now = used(before), used(after)
    if was != now or not now[0]:
        trend = Trend.BETTER if now > was else Trend.WORSE if now < was else Trend.SAME
        yield Difference(trend, "From the reading", described(*now), described(*was))
    faults = {"Facts that do not match the reading": _misread, "Copied sentences": _copied}
    for subject, count in faults.items():
        then, left = count(before.evidence), count(after.evidence)
        if then or left:
            yield Difference(_trend(left, then), subject, str(left or "none"), str(then or "none"))


def _misread(evidence: Sequence[Annotation]) -> int:
    return sum(Tag.MISMATCH in one.tags for one in evidence)


def _copied(evidence: Sequence[Annotation]) -> int:
    return sum(one.code == Use.COPIED for one in evidence)


def _parts(before: Feedback, after: Feedback) -> Iterator[Difference]:
    """Yield the parts that are new, unless the requirements already speak of the argument."""
    was, now = ({one.code for one in feedback.of(ELEMENT)} for feedback in (before, after))
    if was and all(line.kind is not RequirementKind.ELEMENT for line in after.requirements):
        for part, subject in _PARTS.items():
            if part in now - was:
                yield Difference(Trend.BETTER, subject, "there now", "not found")
