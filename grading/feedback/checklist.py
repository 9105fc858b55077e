"""Settles each requirement: a waiver beats the teacher's verdict, and that the machine's."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial

from grading.feedback.annotations import ANSWER, Annotation
from grading.feedback.content import Checked, Edits, Met
from mlcore.findings import Answer
from mlcore.task import RequirementKind


def checklist(
    requirements: Sequence[tuple[str, str]],
    answers: Sequence[Answer],
    verdicts: Mapping[str, Met],
    waived: Collection[str],
) -> tuple[Checked, ...]:
    """A line for each (key, text)."""
    lines = []
    for number, (key, text) in enumerate(requirements, 1):
        answer = answers[number - 1] if answers else None
        line = partial(Checked, number, key, text, kind=answer.kind if answer else Checked.kind)
        if key in waived:
            lines.append(line(Met.WAIVED))
        elif key in verdicts:
            lines.append(line(verdicts[key]))
        elif answer and answer.kind is not RequirementKind.TEACHER:
            lines.append(line(_met(answer), answer.confidence, note=answer.note))
        else:
            lines.append(line(Met.UNREAD, note=answer.note if answer else ""))
    return tuple(lines)


def _met(answer: Answer) -> Met:
    if answer.unsure:
        return Met.UNSURE
    return Met.YES if answer.answered else Met.PARTLY if answer.partly else Met.NO


def answer_spans(
    lines: Sequence[Checked], answers: Sequence[Answer], edits: Edits
) -> Iterator[Annotation]:
    """Where each requirement is answered, according to whoever settled it."""
    for line in lines:
        if line.met not in (Met.YES, Met.PARTLY, Met.UNSURE):
            continue
        if line.key in edits.verdicts:
            yield from (own for own in edits.of(ANSWER) if own.about == line.key)
        else:
            places = answers[line.number - 1].places
            yield from (Annotation(ANSWER, *span, about=line.key) for span in places)


def answers_to_score(
    keys: Sequence[str],
    answers: Sequence[Answer],
    verdicts: Mapping[str, Met],
    waived: Collection[str],
) -> tuple[Answer, ...]:
    """The checklist as a scorer takes it. Partly met is not met, and widens the likely range."""
    sureness = {Met.YES: 1.0, Met.PARTLY: 0.5, Met.NO: 0.0}
    return tuple(
        Answer(met == Met.YES, sureness[met]) if (met := verdicts.get(key)) else answer
        for key, answer in zip(keys, answers, strict=False)
        if key not in waived and (key in verdicts or answer.kind is not RequirementKind.TEACHER)
    )
