"""The small changes that the workspace sends, each of which turns one `Edits` into the next.

Sending changes, not the whole review, means that saving after a conflict leaves alone whatever
the colleague changed and this teacher did not. Highlights are named by their span, not their
number, so a change that is sent twice does no harm. A class's name is the tag that the
browser sends.
"""

from dataclasses import replace
from functools import reduce
from typing import Annotated, Any

import msgspec
from rapidfuzz import fuzz

from accounts.errors import Refused
from assignments.models import PromptVersion
from grading.feedback.annotations import (
    CRITERION,
    EVIDENCE,
    LANGUAGE,
    NOTE,
    STEP,
    STRENGTH,
    Annotation,
    Pin,
    Tag,
    of_kind,
)
from grading.feedback.content import Edits, Feedback, Met
from grading.feedback.kinds import KINDS, Audience
from grading.review.rebase import Shift
from grading.review.state import Marking
from mlcore.findings import Slip, Use
from mlcore.task import Passage

ADVICE = (STRENGTH, STEP, CRITERION)  # the kinds that “Write them afresh” restores
_MUCH_THE_SAME = 60  # of 100


class _Change(msgspec.Struct, tag=True, tag_field="change", kw_only=True):
    start: int | None = None  # the words of the essay that it concerns
    end: int | None = None

    def onto(self, shift: Shift) -> None:
        self.start, self.end = shift.span(self.start, self.end)

    def fits(self, version: PromptVersion) -> bool:
        """Whether it still makes sense, though made under an earlier version of the prompt."""
        return True

    def concerns(self, annotation: Annotation) -> bool:
        return annotation.span == (self.start, self.end)


class Comment(_Change):
    value: str

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        return replace(edits, comment=self.value)


class ChooseScore(_Change):
    key: str
    value: float | None  # none takes the choice back

    def fits(self, version: PromptVersion) -> bool:
        return any(criterion.key == self.key for criterion in version.rubric)

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        pending = {key: value for key, value in edits.pending_scores.items() if key != self.key}
        score = marking.scores.get(self.key)
        if self.value is not None and not (score and score.value == self.value):
            pending[self.key] = self.value
        return replace(edits, pending_scores=pending)


class Judge(_Change):
    """Says whether a requirement is met, or where, or both."""

    key: str
    value: Met | None = None

    def fits(self, version: PromptVersion) -> bool:
        return any(requirement.key == self.key for requirement in version.requirement_list)

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        now = _shown(edits, marking)
        partly = any(line.key == self.key and line.met == Met.PARTLY for line in now.requirements)
        met = self.value or (Met.PARTLY if partly else Met.YES)
        kept = [answer.span for answer in now.answers(self.key)]
        return edits.judged(self.key, met, kept if self.start is None else [(self.start, self.end)])


class Unjudge(_Change):
    key: str

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        return edits.judged(self.key, None)


class MarkEvidence(_Change):
    """Marks words as evidence. Over other evidence, it corrects the extent and keeps the source."""

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        start, end = self.start, self.end
        if start is None or end is None:
            return edits
        evidence = marking.composer.marked(EVIDENCE, edits)
        covered = [e for e in evidence if (e.start or 0) < end and start < (e.end or 0)]
        before = covered[0] if covered else Annotation(EVIDENCE, code=Use.PARAPHRASE)
        sure = tuple(tag for tag in before.tags if tag != Tag.LOOSE)
        marked = replace(before, start=start, end=end, tags=sure)
        return edits.with_only(EVIDENCE, [*(e for e in evidence if e not in covered), marked])


class RemoveMark(_Change):
    """Removes evidence, or a mark of any other kind that the models find."""

    value: str  # the kind

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        marks = marking.composer.marked(_found_kind(self.value), edits)
        return edits.with_only(self.value, (mark for mark in marks if not self.concerns(mark)))


class DismissLanguage(_Change):
    """Removes every language mark of one kind."""

    value: Slip

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        marks = marking.composer.marked(LANGUAGE, edits)
        return edits.with_only(LANGUAGE, (mark for mark in marks if mark.code != self.value))


class ShowAllLanguage(_Change):
    value: bool

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        return replace(edits, all_language=self.value)


class _EvidenceChange(_Change):
    def amended(self, edits: Edits, marking: Marking, **fields: Any) -> Edits:
        evidence = marking.composer.marked(EVIDENCE, edits)
        changed = (replace(e, **fields) if self.concerns(e) else e for e in evidence)
        return edits.with_only(EVIDENCE, changed)


class SetUse(_EvidenceChange):
    value: Use

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        return self.amended(edits, marking, code=self.value)


class AcceptEvidence(_EvidenceChange):
    """Says that evidence marked as disagreeing with its source does not."""

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        marks = filter(self.concerns, marking.composer.marked(EVIDENCE, edits))
        tags = tuple(tag for mark in marks for tag in mark.tags if tag != Tag.MISMATCH)
        return self.amended(edits, marking, tags=tags, text="")


class SetSource(_EvidenceChange):
    source: Passage | None = None

    def fits(self, version: PromptVersion) -> bool:
        return self.source is None  # the article may have changed

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        return self.amended(edits, marking, source=self.source, quote="")


class Note(_Change):
    """Sets the note on a span, which has at most one. With no words it removes it."""

    value: str

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        others = [note for note in edits.of(NOTE) if note.start is None or not self.concerns(note)]
        notes = [*others, Annotation(NOTE, self.start, self.end, self.value)]
        return edits.with_own(NOTE, sorted(notes, key=lambda note: note.start or 0))


class PinNote(_Change):
    """A place on a page has one note. With no words it goes."""

    key: Annotated[str, msgspec.Meta(pattern=r"^\d{1,18}:\d{1,4}:\d{1,4}$")]  # a `Pin`, as text
    value: str

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        pin, pages = Pin(*map(int, self.key.split(":"))), [page.id for page in marking.pages]
        if pin.page not in pages:
            raise Refused("That page is no longer part of this essay.")
        notes = [note for note in edits.of(NOTE) if note.pin != pin]
        notes.append(Annotation(NOTE, text=self.value, pin=pin))
        notes.sort(key=lambda n: (pages.index(n.pin.page), n.pin.y) if n.pin else (len(pages), 0))
        return edits.with_own(NOTE, notes)


class RemoveNote(_Change):
    value: str

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        gone = Annotation(NOTE, self.start, self.end, self.value)
        return edits.with_own(NOTE, (note for note in edits.of(NOTE) if note != gone))


class Strength(_Change):
    value: str

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        before = _shown(edits, marking).strength
        praise = _reworded(before, self.value) or Annotation(STRENGTH, text=self.value)
        return edits.with_only(STRENGTH, [praise])


class Step(_Change):
    """Rewords, removes or adds one next step. The others go on following the findings."""

    key: str  # the step's `topic`
    value: str

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        own = {step.topic: step for step in edits.of(STEP)}
        unedited = _shown(edits.with_own(STEP, ()), marking).steps
        found = next((step for step in unedited if step.topic == self.key), None)
        code, _, about = self.key.partition(":")
        rewritten = Annotation(STEP, text=self.value, code=code, about=about, tags=(Tag.REWRITTEN,))
        own[self.key] = _reworded(found or own.get(self.key), self.value) or rewritten
        return edits.with_own(STEP, (step for step in own.values() if step != found))


class CommentOn(_Change):
    """Rewords or removes the comment on one criterion, which then stops following its score."""

    key: str
    value: str

    def fits(self, version: PromptVersion) -> bool:
        return any(criterion.key == self.key for criterion in version.rubric)

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        others = [one for one in edits.of(CRITERION) if one.about != self.key]
        unedited = edits.with_own(CRITERION, others)
        if self.value == _shown(unedited, marking).comment_on(self.key):
            return unedited
        own = Annotation(CRITERION, text=self.value, about=self.key)
        return edits.with_own(CRITERION, [*others, own])


class Restore(_Change):
    """Goes back to what the machine found or wrote."""

    value: str  # a kind, or "advice" for all of `ADVICE`

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        if self.value == "advice":
            return reduce(Edits.restored, ADVICE, edits)
        return edits.restored(_found_kind(self.value))


class PutBack(_Change):
    """Undoes a `Restore` of the advice. The page keeps one ready to send."""

    annotations: tuple[Annotation, ...]
    replaces: tuple[str, ...]

    @classmethod
    def of(cls, edits: Edits) -> "PutBack":
        own = tuple(one for one in edits.annotations if one.kind in ADVICE)
        return cls(own, tuple(kind for kind in edits.replaces if kind in ADVICE))

    def onto(self, shift: Shift) -> None:
        moved = ((one, *shift.span(*one.span)) for one in self.annotations)
        self.annotations = tuple(replace(one, start=start, end=end) for one, start, end in moved)

    def apply(self, edits: Edits, marking: Marking) -> Edits:
        for kind in ADVICE:
            put = Edits.with_only if kind in self.replaces else Edits.with_own
            edits = put(edits, kind, of_kind(kind, self.annotations))
        return edits


Change = (
    Comment
    | ChooseScore
    | Judge
    | Unjudge
    | MarkEvidence
    | RemoveMark
    | DismissLanguage
    | ShowAllLanguage
    | SetUse
    | AcceptEvidence
    | SetSource
    | Note
    | PinNote
    | RemoveNote
    | Strength
    | Step
    | CommentOn
    | Restore
    | PutBack
)


def _shown(edits: Edits, marking: Marking) -> Feedback:
    scores = marking.scored(Audience.TEACHER, suggested=True)
    return marking.composer.feedback(edits, Audience.TEACHER, scores)


def _found_kind(key: str) -> str:
    if key not in KINDS or not KINDS[key].found:
        raise Refused("There is no such kind of mark.")
    return key


def _reworded(before: Annotation | None, text: str) -> Annotation | None:
    """Advice with new words. It keeps its span and code only while it says much the same."""
    if before and fuzz.ratio(text, before.text) > _MUCH_THE_SAME:
        return replace(before, text=text)
    return None
