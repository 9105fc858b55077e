"""What is stored of feedback: a review's `Edits` and a release's `Feedback`.

A new field here needs a default, so that what was stored without it still opens.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

import msgspec

from assignments.rubrics.totals import Total
from grading.feedback.annotations import (
    ANSWER,
    CRITERION,
    EVIDENCE,
    NOTE,
    STEP,
    STRENGTH,
    Annotation,
    of_kind,
)
from mlcore.task import RequirementKind


class Met(StrEnum):
    YES = "met"
    PARTLY = "partly"
    UNSURE = "unsure"  # the machine's "check this"
    NO = "missing"
    WAIVED = "waived"
    UNREAD = "unread"  # not assessed or left for the teacher, who has not said


@dataclass(frozen=True)
class Edits:
    """What a teacher has changed or added. The machine's version stands for everything else."""

    comment: str = ""
    annotations: tuple[Annotation, ...] = ()
    replaces: tuple[str, ...] = ()  # the kinds of which the machine's annotations are set aside
    verdicts: Mapping[str, Met] = field(default_factory=dict)  # by requirement key
    pending_scores: Mapping[str, float] = field(default_factory=dict)  # chosen, not yet confirmed
    all_language: bool = False  # the student sees every language mark, and not only a few
    in_bulk: tuple[str, ...] = ()  # keys of the verdicts given to many at once, which teach nothing

    def of(self, kind: str) -> tuple[Annotation, ...]:
        return of_kind(kind, self.annotations)

    def with_own(self, kind: str, own: Iterable[Annotation]) -> "Edits":
        """With these as the teacher's annotations of a kind."""
        others = (annotation for annotation in self.annotations if annotation.kind != kind)
        return replace(self, annotations=(*others, *own))

    def with_only(self, kind: str, own: Iterable[Annotation]) -> "Edits":
        """With these in place of the machine's annotations of a kind."""
        return replace(self.with_own(kind, own), replaces=tuple(sorted({*self.replaces, kind})))

    def restored(self, kind: str) -> "Edits":
        """With the machine's annotations of a kind, and none of the teacher's."""
        kept = tuple(other for other in self.replaces if other != kind)
        return replace(self.with_own(kind, ()), replaces=kept)

    def judged(
        self, key: str, met: Met | None, spans: Iterable[tuple[int | None, int | None]] = ()
    ) -> "Edits":
        """With a verdict on a requirement and where it is answered. None restores the machine's."""
        verdicts = {k: v for k, v in {**self.verdicts, key: met}.items() if v}
        answers = [answer for answer in self.of(ANSWER) if answer.about != key]
        answers += [Annotation(ANSWER, *span, about=key) for span in spans if span != (None, None)]
        in_bulk = tuple(other for other in self.in_bulk if other != key)
        return replace(self.with_own(ANSWER, answers), verdicts=verdicts, in_bulk=in_bulk)


@dataclass(frozen=True)
class Checked:
    """A line of the requirements checklist. Where it is answered is an annotation."""

    number: int
    key: str
    text: str
    met: Met
    confidence: float | None = None  # none when it is the teacher's word
    kind: RequirementKind = RequirementKind.CONTENT
    note: str = ""  # what the machine counted, or found lacking

    @property
    def estimated(self) -> bool:
        """Whether the verdict is a model's, as against a count, a match or the teacher's word."""
        exact = (RequirementKind.COUNT, RequirementKind.WORDING)
        return self.confidence is not None and self.kind not in exact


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
class PagePicture:
    """One page of an essay on paper. The size is in pixels."""

    id: int
    width: int
    height: int


@dataclass(frozen=True)
class Feedback:
    """A draft as one audience sees it. It never holds flags or suggestions."""

    text: str
    annotations: tuple[Annotation, ...] = ()
    requirements: tuple[Checked, ...] = ()
    levels: tuple[Level, ...] = ()
    comment: str = ""
    # With several criteria. It follows from the levels, so a release without it is not outdated.
    total: Total | None = field(default=None, compare=False)
    pages: tuple[PagePicture, ...] = ()

    def of(self, kind: str) -> tuple[Annotation, ...]:
        return of_kind(kind, self.annotations)

    @property
    def evidence(self) -> tuple[Annotation, ...]:
        return self.of(EVIDENCE)

    @property
    def notes(self) -> tuple[Annotation, ...]:
        return self.of(NOTE)

    @property
    def steps(self) -> tuple[Annotation, ...]:
        return self.of(STEP)

    @property
    def strength(self) -> Annotation | None:
        return next(iter(self.of(STRENGTH)), None)

    def comment_on(self, key: str) -> str:
        """What is said about one criterion."""
        return next((one.text for one in self.of(CRITERION) if one.about == key), "")

    def answers(self, key: str) -> list[Annotation]:
        """Where a requirement is answered, the main span first."""
        return [answer for answer in self.of(ANSWER) if answer.about == key]

    def main_span(self, key: str) -> tuple[int | None, int | None]:
        return next((answer.span for answer in self.answers(key)), (None, None))

    def words(self, annotation: Annotation) -> str:
        """The essay's words that an annotation marks, if any."""
        return "" if annotation.start is None else self.text[annotation.start : annotation.end]


def to_json(value: Edits | Feedback) -> dict[str, Any]:
    stored: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(value))
    return stored
