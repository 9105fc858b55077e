"""One type for everything that is marked in an essay or said about a part of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar

from accounts.versions import version_of
from mlcore.task import Passage

# The kinds that code refers to by name. `kinds.KINDS` describes these and all the others.
ANSWER, EVIDENCE, NOTE, STRENGTH, STEP = "answer", "evidence", "note", "strength", "step"
LANGUAGE, ELEMENT, CRITERION = "language", "element", "criterion"


class Tag(StrEnum):
    VAGUE = "vague"  # evidence that only gestures at its detail
    UNEXPLAINED = "unexplained"  # evidence with no comment of the writer's own
    MISMATCH = "mismatch"  # evidence that disagrees with its source, and so does not count
    LOOSE = "loose"  # evidence that may only share the article's subject, so advice leaves it out
    REWRITTEN = "rewritten"  # a teacher's step that no longer says what the machine's did


@dataclass(frozen=True)
class Pin:
    """A place on a page's picture, in thousandths of its width and height from the top left."""

    page: int  # the page's id
    x: int
    y: int

    WHOLE: ClassVar[int] = 1000

    def __str__(self) -> str:
        return f"{self.page}:{self.x}:{self.y}"

    @property
    def left(self) -> str:
        return f"{self.x / self.WHOLE:.1%}"

    @property
    def top(self) -> str:
        return f"{self.y / self.WHOLE:.1%}"

    def turned(self) -> "Pin":
        """The same place once its page has had a quarter turn clockwise."""
        return Pin(self.page, self.WHOLE - self.y, self.x)


@dataclass(frozen=True)
class Annotation:
    """Reviews and releases store these, so a new field needs a default."""

    kind: str
    start: int | None = None  # none when it concerns the whole essay
    end: int | None = None
    text: str = ""  # what is said about those words
    code: str = ""  # which sort of its kind: how evidence is used, what a step asks for
    about: str = ""  # the key of the requirement or criterion that it concerns
    source: Passage | None = None
    quote: str = ""  # words to set beside the essay's, such as the source's
    cited: str = field(default="", compare=False)  # `source` in words: "Source 2, paragraph 14"
    tags: tuple[Tag, ...] = ()
    pin: Pin | None = None  # where it is on an essay on paper, in place of a span

    @property
    def span(self) -> tuple[int | None, int | None]:
        return self.start, self.end

    @property
    def key(self) -> str:
        """Identifies these very words in this place, for a student's tick or reply."""
        return version_of(self.text, self.span, str(self.pin))

    @property
    def topic(self) -> str:
        """Identifies a next step however it is worded."""
        return f"{self.code}:{self.about}"


def of_kind(kind: str, annotations: Iterable[Annotation]) -> tuple[Annotation, ...]:
    return tuple(annotation for annotation in annotations if annotation.kind == kind)


def sound(evidence: Iterable[Annotation]) -> tuple[Annotation, ...]:
    """Return the evidence that counts."""
    return tuple(one for one in evidence if Tag.MISMATCH not in one.tags)


def sure(evidence: Iterable[Annotation]) -> tuple[Annotation, ...]:
    """Return the evidence that is surely a specific detail, rightly reported."""
    return tuple(one for one in sound(evidence) if {Tag.LOOSE, Tag.VAGUE}.isdisjoint(one.tags))


def evidence_tags(*, specific: bool, explained: bool, mismatch: bool) -> tuple[Tag, ...]:
    faults = {Tag.VAGUE: not specific, Tag.UNEXPLAINED: not explained, Tag.MISMATCH: mismatch}
    return tuple(tag for tag, found in faults.items() if found)
