"""The machine's findings with the teacher's edits over them: what pages and exports show.

Reviews store `Edits` and releases store `Feedback`, so a new field here needs a default.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import msgspec

from mlcore.findings import Answer, Use
from mlcore.task import Passage


class Met(StrEnum):
    YES = "met"
    PARTLY = "partly"
    UNSURE = "unsure"  # the machine's "check this"
    NO = "missing"
    WAIVED = "waived"
    UNREAD = "unread"  # not assessed, and no teacher has said


@dataclass(frozen=True)
class EvidenceSpan:
    """A use of the article. Unlike the machine, a teacher need not say which sentence it uses."""

    start: int
    end: int
    source: Passage | None = None
    use: Use = Use.PARAPHRASE
    specific: bool = True
    explained: bool = True


@dataclass(frozen=True)
class Verdict:
    """A teacher's own finding on a requirement."""

    met: Met
    start: int | None = None
    end: int | None = None


@dataclass(frozen=True)
class Remark:
    """Words for the student, about a span of the essay if there is one."""

    text: str
    start: int | None = None
    end: int | None = None


@dataclass(frozen=True)
class Edits:
    """What a teacher has changed or added. `None` leaves the machine's version in place."""

    comment: str = ""
    notes: tuple[Remark, ...] = ()
    evidence: tuple[EvidenceSpan, ...] | None = None
    verdicts: Mapping[str, Verdict] = field(default_factory=dict)  # by requirement key
    strength: Remark | None = None
    steps: tuple[Remark, ...] | None = None
    pending_scores: Mapping[str, float] = field(default_factory=dict)  # chosen, not yet confirmed


@dataclass(frozen=True)
class Checked:
    """A line of the requirements checklist."""

    number: int
    key: str
    text: str
    met: Met
    start: int | None = None
    end: int | None = None
    confidence: float | None = None  # none when it is the teacher's word


@dataclass(frozen=True)
class Level:
    """A criterion's confirmed score."""

    key: str
    name: str
    score: float
    minimum: float
    maximum: float
    description: str = ""


@dataclass(frozen=True)
class Feedback:
    """All that a student may see about a draft, and nothing else: no flags, no suggestions."""

    text: str
    evidence: tuple[EvidenceSpan, ...] = ()
    sources: tuple[str, ...] = ()  # the article's words behind each, or nothing
    requirements: tuple[Checked, ...] = ()
    levels: tuple[Level, ...] = ()
    comment: str = ""
    notes: tuple[Remark, ...] = ()
    strength: Remark | None = None
    steps: tuple[Remark, ...] = ()


def to_json(value: Edits | Feedback) -> dict[str, Any]:
    stored: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(value))
    return stored


def checklist(
    requirements: Sequence[tuple[str, str]],
    answers: Sequence[Answer],
    verdicts: Mapping[str, Verdict],
    waived: Collection[str],
) -> tuple[Checked, ...]:
    """A line for each (key, text). A waiver beats the teacher's verdict, and that the machine's."""
    lines = []
    for number, (key, text) in enumerate(requirements, 1):
        if key in waived:
            line = Checked(number, key, text, Met.WAIVED)
        elif verdict := verdicts.get(key):
            line = Checked(number, key, text, verdict.met, verdict.start, verdict.end)
        elif answers:
            answer = answers[number - 1]
            met = Met.UNSURE if answer.unsure else Met.YES if answer.answered else Met.NO
            span = (None, None) if met == Met.NO else (answer.start, answer.end)
            line = Checked(number, key, text, met, *span, answer.confidence)
        else:
            line = Checked(number, key, text, Met.UNREAD)
        lines.append(line)
    return tuple(lines)


def answers_to_score(
    keys: Sequence[str],
    answers: Sequence[Answer],
    verdicts: Mapping[str, Verdict],
    waived: Collection[str],
) -> tuple[Answer, ...]:
    """The checklist as a scorer takes it. Partly met is not met, and widens the likely range."""
    sureness = {Met.YES: 1.0, Met.PARTLY: 0.5, Met.NO: 0.0}
    return tuple(
        Answer(v.met == Met.YES, sureness[v.met]) if (v := verdicts.get(key)) else answer
        for key, answer in zip(keys, answers, strict=False)
        if key not in waived
    )
