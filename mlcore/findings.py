"""What the models found in one essay. Offsets count code points of the essay's stored text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from mlcore.task import Passage, RequirementKind


class Use(StrEnum):
    QUOTATION = "quotation"
    PARAPHRASE = "paraphrase"
    COPIED = "copied"  # the article's words with no quotation marks


@dataclass(frozen=True)
class Evidence:
    """An essay sentence that uses a detail of an article."""

    start: int
    end: int
    source: Passage
    use: Use
    confidence: float
    specific: bool = True  # False when it only gestures at the detail
    explained: bool = True  # False when the writer's own comment on it was not found
    mismatch: bool = False  # it disagrees with its source, so does not count as evidence
    mismatch_reason: str = ""  # what disagrees, for teacher and student alike
    comment: tuple[int, int] | None = None  # the sentence that explains it


@dataclass(frozen=True)
class Answer:
    """Whether and where an essay meets one task requirement."""

    answered: bool
    confidence: float  # calibrated probability that the requirement is answered
    start: int | None = None  # set when answered or unsure
    end: int | None = None
    unsure: bool = False  # near the threshold: shown as "check this"
    spans: tuple[tuple[int, int], ...] = ()  # every place, where there are several
    note: str = ""  # what was counted or is lacking: "2 of 3 details, both from Source 1"
    partly: bool = False  # not answered, though some of what it asks for is there
    kind: RequirementKind = RequirementKind.CONTENT

    @property
    def places(self) -> list[tuple[int, int]]:
        """The main span and then any others."""
        main = [] if self.start is None or self.end is None else [(self.start, self.end)]
        return list(dict.fromkeys([*main, *self.spans]))

    @classmethod
    def at(cls, spans: Sequence[tuple[int, int]], **fields: Any) -> "Answer":
        """Make an answer with any number of spans. The first is its main one."""
        start, end = spans[0] if spans else (None, None)
        return cls(start=start, end=end, spans=tuple(sorted({(a, b) for a, b in spans})), **fields)


class Part(StrEnum):
    """A part of an argument."""

    LEAD = "lead"
    POSITION = "position"
    CLAIM = "claim"
    SUPPORT = "support"
    COUNTERCLAIM = "counterclaim"
    REBUTTAL = "rebuttal"
    CONCLUSION = "conclusion"


@dataclass(frozen=True)
class Element:
    """A stretch of the essay that serves as one part of its argument."""

    kind: Part
    start: int
    end: int
    confidence: float


class Slip(StrEnum):
    """A kind of language mark."""

    SPELLING = "spelling"
    PUNCTUATION = "punctuation"
    CAPITALS = "capitals"
    GRAMMAR = "grammar"
    OTHER_LANGUAGE = "other_language"


@dataclass(frozen=True)
class LanguageMark:
    """A slip in spelling, punctuation, capitals or grammar, or words that are not English."""

    start: int
    end: int
    kind: Slip
    message: str  # never gives the correction away
    correction: str | None = None  # what replaces the span, where that is sure


@dataclass(frozen=True)
class Flag:
    """A reason for the teacher to look. Never shown to students."""

    code: str
    reason: str


@dataclass(frozen=True)
class Features:
    """All that scoring needs to refresh a suggestion without reading the essay again."""

    version: int = 0
    values: Mapping[str, float] = field(default_factory=dict)
    vector: bytes = b""


@dataclass(frozen=True)
class Findings:
    text: str
    evidence: tuple[Evidence, ...] = ()
    answers: tuple[Answer, ...] = ()  # in the order of the task's requirements
    flags: tuple[Flag, ...] = ()
    features: Features = field(default_factory=Features)
    attention: tuple[float, ...] = ()  # the co-attention network's weight on each sentence
    models: Mapping[str, str] = field(default_factory=dict)  # role to name and version
    versions: Mapping[str, str] = field(default_factory=dict)  # of each step that was run
    elements: tuple[Element, ...] = ()  # in the order of the text
    language: tuple[LanguageMark, ...] = ()  # in the order of the text, never overlapping

    @property
    def decided(self) -> tuple[Answer, ...]:
        """The answers that a score may count: all but those left for the teacher."""
        return tuple(one for one in self.answers if one.kind is not RequirementKind.TEACHER)


@dataclass(frozen=True)
class Example:
    """An essay with the score that a teacher gave it."""

    findings: Findings
    score: float


class Rung(StrEnum):
    """Which scorer made a suggestion."""

    REQUIREMENTS = "requirements"  # the share of requirements met
    GENERAL = "general"  # shipped weights, no scored essays: provisional
    ADAPTED = "adapted"  # corrected by the teacher's scores
    TRAINED = "trained"  # the prompt's own network


@dataclass(frozen=True)
class Reason:
    """Why a score was suggested, for the teacher. It may point at a span of the essay."""

    text: str
    start: int | None = None
    end: int | None = None


@dataclass(frozen=True)
class Suggestion:
    score: float  # on the scale
    raw_score: float
    low: float  # low to high is meant to hold the teacher's score four times in five
    high: float
    model: Rung
    examples: int = 0  # how many scored essays it learnt from
    reasons: tuple[Reason, ...] = ()
