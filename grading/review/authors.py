"""Who wrote each part of a review, so that nobody takes a colleague's work for their own."""

from collections.abc import Iterable

from accounts.models import User
from grading.feedback.annotations import ANSWER
from grading.feedback.content import Edits
from grading.feedback.kinds import KINDS
from grading.models import Review

TAKEN_BACK = "taken back"
_EARLIER = "*"  # stands for every part written before authors were recorded


def score_part(key: str) -> str:
    return f"score:{key}"


def choice_part(key: str) -> str:
    return f"choice:{key}"


def parts(edits: Edits) -> dict[str, set[object]]:
    """What the edits hold, by part: the comment, a verdict, a chosen score or a kind of mark."""
    found: dict[str, set[object]] = {"comment": {edits.comment} if edits.comment else set()}
    found |= {choice_part(key): {value} for key, value in edits.pending_scores.items()}
    for key, met in edits.verdicts.items():
        found[f"verdict:{key}"] = {(met, *(a for a in edits.of(ANSWER) if a.about == key))}
    for kind in KINDS.keys() - {ANSWER}:
        found[kind] = {*edits.of(kind), *({kind} & {*edits.replaces})}
    return {part: held for part, held in found.items() if held}


def replaced_parts(before: Edits, after: Edits) -> set[str]:
    """The parts that lose something. One that only gains is not among them."""
    kept = parts(after)
    return {part for part, held in parts(before).items() if not held <= kept.get(part, set())}


def changed_parts(before: Edits, after: Edits) -> set[str]:
    return replaced_parts(before, after) | replaced_parts(after, before)


def credit(review: Review, changed: Iterable[str], by: User, before: Edits) -> None:
    """Records who changed some parts. A list of marks keeps its earlier authors too."""
    lists = parts(before).keys() & KINDS.keys()
    for part in changed:
        earlier = authors(review.authors, part) if part in lists else set()
        review.authors[part] = sorted({*earlier, by.pk})


def authors(recorded: dict[str, list[int]], part: str) -> set[int]:
    """The ids of a part's authors, from a review's `authors`."""
    return set(recorded.get(part, recorded.get(_EARLIER, ())))


def colleague(review: Review | None, among: Iterable[str], teacher: User) -> User | None:
    """Someone other than the teacher who wrote one of these parts, if anyone did."""
    ids = {pk for part in among for pk in authors(review.authors, part)} if review else set()
    others = ids - {teacher.pk}
    return User.objects.filter(pk__in=others).first() if others else None
