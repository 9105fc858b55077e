"""What a rubric is read into."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from documents.errors import Unreadable

MAX_CELLS = 5_000
MAX_CHARACTERS = 200_000


@dataclass(frozen=True)
class Grid:
    """A table's cells. A merged cell's text is in every place that it covers."""

    rows: list[list[str]]
    heading: str = ""  # the line above it
    sheet: str = ""


@dataclass(frozen=True)
class Contents:
    """A file's tables, and its lines outside them."""

    grids: list[Grid]
    lines: list[str]


@dataclass(frozen=True)
class Criterion:
    name: str
    minimum: float
    maximum: float
    step: float
    weight: float
    levels: tuple[tuple[float, str], ...]
    description: str


@dataclass(frozen=True)
class Question:
    """Something that the file leaves open. Until it has an `answer`, the first choice stands in."""

    id: str
    text: str
    choices: dict[str, str]
    answer: str | None = None


@dataclass(frozen=True)
class Rubric:
    title: str
    criteria: tuple[Criterion, ...]
    questions: tuple[Question, ...]
    notes: tuple[str, ...]  # what was assumed
    left_out: tuple[str, ...]  # the file's text that is nowhere in the criteria

    @property
    def unanswered(self) -> list[Question]:
        return [question for question in self.questions if question.answer is None]


@dataclass
class Doubts:
    """Collects the questions and notes that come up while a rubric is read."""

    answers: Mapping[str, str]
    questions: dict[str, Question] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def ask(self, id: str, text: str, choices: dict[str, str]) -> str:
        answer = self.answers.get(id) if self.answers.get(id) in choices else None
        self.questions.setdefault(id, Question(id, text, choices, answer))
        return answer or next(iter(choices))


def too_large() -> Unreadable:
    return Unreadable(
        f"A rubric can have {MAX_CELLS:,} cells and {MAX_CHARACTERS:,} characters, and this has "
        "more. Copy the rubric alone into a new file."
    )
