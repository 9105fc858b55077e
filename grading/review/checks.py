"""The requirements that the machine left to the teacher, settled together before a release."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from accounts.models import User
from grading.feedback.content import Checked, Met
from grading.review.batches import in_locked_batches
from grading.review.services import record, store_edits
from grading.review.state import Marking
from mlcore.findings import Answer


@dataclass(frozen=True)
class Check:
    marking: Marking
    line: Checked

    @property
    def name(self) -> str:
        """Names it in a form, with the versions of the review and findings that were shown."""
        assessed = self.marking.assessment and self.marking.assessment.pk
        return f"{self.marking.offer}:{assessed}:{self.line.key}"

    @property
    def answer(self) -> Answer:
        return self.marking.answers[self.line.number - 1]

    @property
    def leaning(self) -> Met | None:
        """The machine's better guess. It has none on a matter of judgement."""
        if self.line.met != Met.UNSURE:
            return None
        return Met.YES if self.answer.answered else Met.NO

    @property
    def words(self) -> list[str]:
        return [self.marking.submission.text[start:end] for start, end in self.answer.places]


@dataclass(frozen=True)
class Decision:
    """A teacher's verdicts on one essay's checks, by requirement key."""

    marking: Marking
    chosen: Mapping[str, Met]  # one by one
    in_bulk: Mapping[str, Met]  # given to all the rest

    @property
    def verdicts(self) -> dict[str, Met]:
        return {**self.in_bulk, **self.chosen}


def open_checks(essays: Iterable[Marking]) -> list[Check]:
    """The checks on those essays that have feedback still to be released."""
    waiting = (marking for marking in essays if marking.to_release or not marking.release)
    return [Check(marking, line) for marking in waiting for line in marking.unresolved]


def settle(*, decisions: Iterable[Decision], by: User) -> int:
    """Gives the verdicts on each essay that is as it was seen, and says how many they were."""
    seen = {decision.marking.offer: decision for decision in decisions if decision.verdicts}

    def settle_unchanged(locked: list[Marking]) -> list[int]:
        return [_store(m, seen[m.offer], by) for m in locked if m.offer in seen]

    essays = (decision.marking.submission for decision in seen.values())
    return sum(in_locked_batches(essays, settle_unchanged, text=True))


def _store(marking: Marking, decision: Decision, by: User) -> int:
    """Puts each verdict at the words that the machine found."""
    edits, verdicts = marking.edits, decision.verdicts
    for line in marking.unresolved:
        if line.key in verdicts:
            edits = edits.judged(line.key, verdicts[line.key], Check(marking, line).answer.places)
    store_edits(marking, by, replace(edits, in_bulk=(*edits.in_bulk, *decision.in_bulk)))
    counts = f"{len(decision.chosen)} one by one, {len(decision.in_bulk)} in bulk"
    record(marking.submission, by, f"Checks settled: {counts}")
    return len(verdicts)
