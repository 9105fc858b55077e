"""Settles each requirement: a waiver beats the teacher's verdict, and that the machine's."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from grading.feedback.annotations import ANSWER, Annotation
from grading.feedback.content import Checked, Edits, Met
from mlcore.findings import Answer


def checklist(
    requirements: Sequence[tuple[str, str]],
    answers: Sequence[Answer],
    verdicts: Mapping[str, Met],
    waived: Collection[str],
) -> tuple[Checked, ...]:
    """A line for each (key, text)."""
    lines = []
    for number, (key, text) in enumerate(requirements, 1):
        if key in waived:
            line = Checked(number, key, text, Met.WAIVED)
        elif key in verdicts:
            line = Checked(number, key, text, verdicts[key])
        elif answers:
            answer = answers[number - 1]
            met = Met.UNSURE if answer.unsure else Met.YES if answer.answered else Met.NO
            line = Checked(number, key, text, met, answer.confidence)
        else:
            line = Checked(number, key, text, Met.UNREAD)
        lines.append(line)
    return tuple(lines)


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
            answer = answers[line.number - 1]
            spans = dict.fromkeys([(answer.start, answer.end), *answer.spans])
            yield from (Annotation(ANSWER, a, b, about=line.key) for a, b in spans if b)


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
        if key not in waived
    )
