"""What a class was asked to write, as the models see it."""

import math
import re
from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Scale:
    minimum: float
    maximum: float
    step: float = 1.0

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, (self.minimum, self.maximum, self.step))):
            raise ValueError("A scale is made of ordinary numbers.")
        if self.maximum <= self.minimum:
            raise ValueError("The highest score must be above the lowest.")
        if self.step <= 0 or not _whole((self.maximum - self.minimum) / self.step):
            raise ValueError(
                f"Steps of {self.step:g} do not lead from the lowest score to the top."
            )

    @classmethod
    def parse(cls, text: str) -> "Scale":
        """Read "0-4", or "0-4:0.5" for half points."""
        number = r"\s*(-?\d+(?:\.\d+)?)\s*"
        match = re.fullmatch(f"{number}[-–]{number}(?::{number})?", text)
        if not match:
            raise ValueError(f"“{text}” is not a scale. Write 0-4, or 0-4:0.5 for half points.")
        return cls(float(match[1]), float(match[2]), float(match[3] or 1))

    def __str__(self) -> str:
        return f"{self.minimum:g}–{self.maximum:g}"

    @property
    def points(self) -> tuple[float, ...]:
        count = round((self.maximum - self.minimum) / self.step)
        return tuple(round(self.minimum + i * self.step, 6) for i in range(count + 1))

    def holds(self, score: float) -> bool:
        return self.minimum <= score <= self.maximum and _whole((score - self.minimum) / self.step)

    def snap(self, raw: float) -> float:
        """The nearest score on the scale; halves round up."""
        steps = math.floor((raw - self.minimum) / self.step + 0.5)
        return min(self.maximum, max(self.minimum, round(self.minimum + steps * self.step, 6)))

    def to_unit(self, score: float) -> float:
        return (score - self.minimum) / (self.maximum - self.minimum)

    def from_unit(self, share: float) -> float:
        return self.minimum + share * (self.maximum - self.minimum)


def _whole(number: float) -> bool:
    return abs(number - round(number)) < 1e-6


class Basis(StrEnum):
    """What a criterion with no trait is scored on."""

    CONTENT = "content"  # overall quality
    REQUIREMENTS = "requirements"  # the share of task requirements met
    OTHER = "other"  # nothing, until there are scored examples


class Trait(StrEnum):
    """A quality of writing that can be judged with no scored essays."""

    OVERALL = "overall"
    CLAIM = "claim"
    EVIDENCE = "evidence"
    REASONING = "reasoning"
    ORGANISATION = "organisation"
    COHESION = "cohesion"
    VOCABULARY = "vocabulary"
    SENTENCE_STRUCTURE = "sentence_structure"
    GRAMMAR = "grammar"
    CONVENTIONS = "conventions"
    TASK_COMPLETION = "task_completion"


# These are judged alike whatever the essay is about.
LANGUAGE_TRAITS = frozenset(
    {Trait.COHESION, Trait.VOCABULARY, Trait.SENTENCE_STRUCTURE, Trait.GRAMMAR, Trait.CONVENTIONS}
)


@dataclass(frozen=True)
class Criterion:
    scale: Scale
    basis: Basis = Basis.CONTENT
    trait: Trait | None = None

    @property
    def judged(self) -> Trait | None:
        """The trait that it is scored on. None leaves that to `basis`."""
        return self.trait or (Trait.OVERALL if self.basis == Basis.CONTENT else None)


class RequirementKind(StrEnum):
    """What a requirement asks for, which decides how it is checked."""

    CONTENT = "content"  # something to say, found by the reader
    ELEMENT = "element"  # a part of an argument
    EVIDENCE = "evidence"  # details from the articles, or their explanation
    CITATION = "citation"  # attributions and quotations
    COUNT = "count"  # words, sentences or paragraphs
    WORDING = "wording"  # given words, matched
    TEACHER = "teacher"  # a matter of judgement, which is never guessed


@dataclass(frozen=True)
class Requirement:
    text: str
    question: str = ""  # the author's own normalised form; empty to derive it from `text`
    kind: RequirementKind | None = None  # None to go by the wording


@dataclass(frozen=True)
class Passage:
    """Code-point offsets into one of a task's articles."""

    article: int
    start: int
    end: int


class Writing(StrEnum):
    """How much writing a task expects."""

    SHORT_ANSWER = "short_answer"
    PARAGRAPH = "paragraph"
    ESSAY = "essay"


@dataclass(frozen=True)
class Source:
    """How an article is cited. `paragraphs` has the offset and number of each that is numbered."""

    title: str = ""
    author: str = ""
    paragraphs: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Task:
    instructions: str
    articles: tuple[str, ...] = ()
    requirements: tuple[Requirement, ...] = ()
    writing: Writing | None = None  # None to go by the wording: see `mlcore.writing`
    sources: tuple[Source, ...] = ()  # one for each article: see `mlcore.sources`

    @property
    def has_article(self) -> bool:
        return any(character.isalnum() for article in self.articles for character in article)

    def quote(self, passage: Passage) -> str:
        return self.articles[passage.article][passage.start : passage.end]
