"""One answer for a requirement that asks for several things."""

from collections.abc import Sequence

from mlcore.findings import Answer
from mlcore.task import RequirementKind


def all_of(answers: Sequence[Answer]) -> Answer:
    """Return an answer that is met when each one is, with all their places and notes."""
    if left := [one for one in answers if one.kind is RequirementKind.TEACHER]:
        return left[0]
    surely_not = any(not one.answered and not one.unsure for one in answers)
    places = [span for one in answers for span in one.places]
    met = all(one.answered for one in answers)
    return Answer.at(
        places,
        answered=met,
        partly=not met and bool(places),
        confidence=min(one.confidence for one in answers),
        unsure=not surely_not and any(one.unsure for one in answers),
        note="; ".join(one.note for one in answers if one.note),
    )


def for_the_teacher(note: str = "") -> Answer:
    """Return the answer that decides nothing, and that no score counts."""
    return Answer(False, 0.5, note=note, kind=RequirementKind.TEACHER)
