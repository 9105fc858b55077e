"""The requirements that the machine left to the teacher, settled together before a release."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from django.db import transaction

from accounts.models import User
from assignments.models import Submission
from grading.feedback.content import Checked, Met
from grading.review.services import locked_marking, record, store_edits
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


def open_checks(essays: Iterable[Marking]) -> list[Check]:
    """The checks on those essays that have feedback still to be released."""
    waiting = (marking for marking in essays if marking.to_release or not marking.release)
    return [Check(marking, line) for marking in waiting for line in marking.unresolved]


@transaction.atomic
def settle(
    *,
    submission: Submission,
    by: User,
    chosen: Mapping[str, Met],
    in_bulk: Mapping[str, Met],
    version: int,
) -> None:
    """Gives verdicts by requirement key, each at the words that the machine found."""
    marking = locked_marking(submission, version)
    edits, verdicts = marking.edits, {**in_bulk, **chosen}
    for line in marking.unresolved:
        if line.key in verdicts:
            edits = edits.judged(line.key, verdicts[line.key], Check(marking, line).answer.places)
    store_edits(marking, by, replace(edits, in_bulk=(*edits.in_bulk, *in_bulk)))
    record(submission, by, f"Checks settled: {len(chosen)} one by one, {len(in_bulk)} in bulk")
