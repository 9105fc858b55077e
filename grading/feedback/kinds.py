"""The table of the kinds of annotation, which the pages, exports, API and `grade` all follow."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Any

from grading.feedback.annotations import (
    ANSWER,
    CRITERION,
    ELEMENT,
    EVIDENCE,
    LANGUAGE,
    NOTE,
    STEP,
    STRENGTH,
    Annotation,
    Tag,
    evidence_tags,
)
from grading.feedback.language import NAMES, found_marks
from mlcore.findings import Findings, Part, Use
from mlcore.requirements.details import SURE


class Style(StrEnum):
    """How marked words are drawn. Each is a class in static/css/highlights.css."""

    SHADED = "shaded"
    UNDERLINED = "underlined"
    DOTTED = "dotted"
    WAVY = "wavy"
    LABELLED = "labelled"  # only the label, for spans as long as a paragraph
    POINTER = "pointer"  # unseen until the reader asks to be shown


class Layer(StrEnum):
    """Marks that are read together."""

    REQUIREMENTS = "requirements"
    EVIDENCE = "evidence"
    ARGUMENT = "argument"
    LANGUAGE = "language"
    COMMENTS = "comments"


class Audience(IntEnum):
    """Who is looking. Each sees all that those before it do."""

    STUDENT = 1  # before a release
    RELEASED = 2  # a student, after a release
    TEACHER = 3


@dataclass(frozen=True)
class Kind:
    prefix: str  # of its marks' ids in a page
    label: str  # drawn at each mark: `{n}` is its number and `{name}` its code's name
    heading: str  # over the student's list of them
    style: Style
    layer: Layer
    audience: Audience = Audience.STUDENT
    legend: str = ""  # follows the label, to tell a student what the mark means
    names: Mapping[str, str] = field(default_factory=dict)  # of its codes
    quote_intro: str = ""  # comes before an annotation's `quote`
    remark: bool = False  # its words matter even when it marks nothing
    listed: bool = True  # false if it has a place of its own in the feedback
    outlined: bool = False  # listed as an outline of the essay, beside it
    # Reads the kind from the models' findings.
    found: Callable[[Findings], Iterable[Annotation]] | None = None
    # `grade` prints a list under this key, each with `start`, `end` and these fields.
    printed_as: str = ""
    printed: Callable[[Annotation], Mapping[str, Any]] = lambda a: {"code": a.code, "text": a.text}


def _evidence(findings: Findings) -> Iterator[Annotation]:
    for one in findings.evidence:
        tags = evidence_tags(specific=one.specific, explained=one.explained, mismatch=one.mismatch)
        tags += (Tag.LOOSE,) * (one.confidence < SURE)
        yield Annotation(
            EVIDENCE, one.start, one.end, one.mismatch_reason, one.use, source=one.source, tags=tags
        )


# Where marks overlap, an earlier kind is drawn around a later one.
KINDS = {
    STRENGTH: Kind(
        "g", "", "What went well", Style.POINTER, Layer.COMMENTS, remark=True, listed=False
    ),
    STEP: Kind(
        "p",
        "",
        "Next steps",
        Style.POINTER,
        Layer.COMMENTS,
        remark=True,
        listed=False,
        printed_as="next_steps",
    ),
    CRITERION: Kind(
        "c",
        "",
        "Comments on the criteria",
        Style.POINTER,
        Layer.COMMENTS,
        audience=Audience.RELEASED,
        remark=True,
        listed=False,
    ),
    ELEMENT: Kind(
        "a",
        "{name}",
        "The parts of your argument",
        Style.LABELLED,
        Layer.ARGUMENT,
        names={part: part.capitalize() for part in Part},
        outlined=True,
        found=lambda f: (Annotation(ELEMENT, e.start, e.end, code=e.kind) for e in f.elements),
        printed_as="elements",
        printed=lambda a: {"kind": a.code},
    ),
    ANSWER: Kind(
        "r",
        "R{n}",
        "What the task asked for",
        Style.UNDERLINED,
        Layer.REQUIREMENTS,
        legend="marks a part of the task.",
        listed=False,
    ),
    EVIDENCE: Kind(
        "e",
        "E{n}",
        "Where your evidence came from",
        Style.SHADED,
        Layer.EVIDENCE,
        legend="marks evidence from the article.",
        names={
            Use.QUOTATION: "Quotation",
            Use.PARAPHRASE: "Paraphrase",
            Use.COPIED: "Copied, unmarked",
        },
        quote_intro="The article says:",
        found=_evidence,
        printed_as="evidence",
        printed=lambda a: {
            "source": a.quote,
            "use": a.code,
            "mismatch": Tag.MISMATCH in a.tags,
            "note": a.text,
        },
    ),
    LANGUAGE: Kind(
        "l",
        "{name}",
        "Spelling, punctuation and grammar",
        Style.WAVY,
        Layer.LANGUAGE,
        names=NAMES,
        quote_intro="Try:",
        found=found_marks,
        printed_as="language",
        printed=lambda a: {"kind": a.code, "message": a.text, "correction": a.quote or None},
    ),
    NOTE: Kind(
        "n",
        "Note {n}",
        "Your teacher’s notes",
        Style.DOTTED,
        Layer.COMMENTS,
        audience=Audience.RELEASED,
        legend="marks words that your teacher wrote about.",
        remark=True,
    ),
}
