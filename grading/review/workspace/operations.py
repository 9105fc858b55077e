"""The small changes that the workspace sends, each of which turns one `Edits` into the next.

Sending changes, not the whole review, means that saving after a conflict leaves alone whatever
the colleague changed and this teacher did not. Highlights are named by their span, not their
number, so a change that is sent twice does no harm.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import msgspec
from rapidfuzz import fuzz

from assignments.models import PromptVersion
from grading.feedback.content import Edits, EvidenceSpan, Met, Remark, Verdict
from grading.review.edits import Shift
from grading.review.state import Marking
from mlcore.findings import Use
from mlcore.task import Passage


class _Change(msgspec.Struct, tag=True, tag_field="change", kw_only=True):
    start: int | None = None  # the words of the essay that it concerns
    end: int | None = None

    def onto(self, shift: Shift) -> None:
        self.start, self.end = shift.span(self.start, self.end)

    def fits(self, version: PromptVersion) -> bool:
        """Whether it still makes sense, though made under an earlier version of the prompt."""
        return True

    def concerns(self, part: EvidenceSpan | Remark) -> bool:
        return (part.start, part.end) == (self.start, self.end)


class Comment(_Change):
    value: str

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        return replace(edits, comment=self.value)


class ChooseScore(_Change):
    key: str
    value: float

    def fits(self, version: PromptVersion) -> bool:
        return any(criterion.key == self.key for criterion in version.rubric)

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        pending = {**edits.pending_scores, self.key: self.value}
        if (score := marking.scores.get(self.key)) and score.value == self.value:
            del pending[self.key]
        return replace(edits, pending_scores=pending)


class Judge(_Change):
    """Says whether a requirement is met, or where, or both."""

    key: str
    value: Met | None = None

    def fits(self, version: PromptVersion) -> bool:
        return any(requirement.key == self.key for requirement in version.requirement_list)

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        now = {line.key: line for line in marking.requirements_under(edits)}.get(self.key)
        met = self.value or (Met.PARTLY if now and now.met == Met.PARTLY else Met.YES)
        where = now if now and self.start is None else self
        verdict = Verdict(met, where.start, where.end)
        return replace(edits, verdicts={**edits.verdicts, self.key: verdict})


class Unjudge(_Change):
    key: str

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        return replace(edits, verdicts={k: v for k, v in edits.verdicts.items() if k != self.key})


class MarkEvidence(_Change):
    """Marking over existing evidence corrects its extent, and keeps its source."""

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        if self.start is None or self.end is None:
            return edits
        evidence = marking.evidence_under(edits)
        covered = [span for span in evidence if span.start < self.end and self.start < span.end]
        marked = replace(
            covered[0] if covered else EvidenceSpan(0, 0), start=self.start, end=self.end
        )
        return replace(edits, evidence=(*(e for e in evidence if e not in covered), marked))


class RemoveEvidence(_Change):
    def apply(self, edits: Edits, marking: Marking) -> Edits:
        kept = tuple(span for span in marking.evidence_under(edits) if not self.concerns(span))
        return replace(edits, evidence=kept)


class _EvidenceChange(_Change):
    def amended(self, edits: Edits, marking: Marking, **fields: Any) -> Edits:
        spans = marking.evidence_under(edits)
        return replace(
            edits, evidence=tuple(replace(e, **fields) if self.concerns(e) else e for e in spans)
        )


class SetUse(_EvidenceChange):
    value: Use

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        return self.amended(edits, marking, use=self.value)


class SetSource(_EvidenceChange):
    source: Passage | None = None

    def fits(self, version: PromptVersion) -> bool:
        return self.source is None  # the article may have changed

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        return self.amended(edits, marking, source=self.source)


class Note(_Change):
    """A span has one note. With no words it goes."""

    value: str

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        others = [note for note in edits.notes if note.start is None or not self.concerns(note)]
        notes = [*others, Remark(self.value, self.start, self.end)]
        return replace(edits, notes=tuple(sorted(notes, key=lambda note: note.start or 0)))


class RemoveNote(_Change):
    value: str

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        gone = Remark(self.value, self.start, self.end)
        return replace(edits, notes=tuple(note for note in edits.notes if note != gone))


class Strength(_Change):
    value: str

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        before = marking.feedback().strength
        return replace(edits, strength=_reworded(self.value, [before] if before else []))


class Steps(_Change):
    value: list[str]

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        before = marking.feedback().steps
        return replace(edits, steps=tuple(_reworded(text, before) for text in self.value))


class Restore(_Change):
    """Goes back to what the machine found or wrote."""

    value: Literal["evidence", "advice"]

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        if self.value == "evidence":
            return replace(edits, evidence=None)
        return replace(edits, strength=None, steps=None)


Change = (
    Comment
    | ChooseScore
    | Judge
    | Unjudge
    | MarkEvidence
    | RemoveEvidence
    | SetUse
    | SetSource
    | Note
    | RemoveNote
    | Strength
    | Steps
    | Restore
)


def _reworded(text: str, before: Sequence[Remark]) -> Remark:
    """A remark goes on pointing at its span for as long as it says much the same."""
    nearest = max(before, key=lambda remark: fuzz.ratio(text, remark.text), default=None)
    if nearest and fuzz.ratio(text, nearest.text) > 60:
        return replace(nearest, text=text)
    return Remark(text)
