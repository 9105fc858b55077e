"""One strength and a few next steps, in a twelve-year-old's words. Each follows from a finding."""

from collections.abc import Iterator, Sequence
from itertools import islice

from grading.feedback.content import Checked, EvidenceSpan, Met, Remark
from mlcore.evidence.points import used_points
from mlcore.findings import Use
from mlcore.task import Passage, Task

MAX_STEPS = 3
ENOUGH_EVIDENCE = 3  # different details of the article
QUOTED_CHARACTERS = 70
_INNER_QUOTES = str.maketrans('“”"', "‘’'")


def next_steps(
    task: Task,
    text: str,
    requirements: Sequence[Checked],
    evidence: Sequence[EvidenceSpan],
    points: Sequence[Passage] | None,
) -> tuple[Remark, ...]:
    """The most pressing steps. `points` is none when no evidence was looked for."""

    def steps() -> Iterator[Remark]:
        yield from _answer_what_is_missing(text, requirements)
        if points is not None and _details(evidence) < ENOUGH_EVIDENCE:
            yield _use_more_evidence(task, evidence, points)
        if vague := next((e for e in evidence if not e.specific), None):
            yield _about(text, vague, "Be more specific in {}. Add a fact, a name or a number.")
        if bare := next((e for e in evidence if not e.explained), None):
            advice = "I couldn’t find where you explain {}. Add a sentence to say what it shows."
            yield _about(text, bare, advice)
        if copied := next((e for e in evidence if e.use == Use.COPIED), None):
            advice = "{} is very close to the article. Use your own words, or add quotation marks."
            yield _about(text, copied, advice)

    return tuple(islice(steps(), MAX_STEPS))


def still_owed(steps: Sequence[Remark], requirements: Sequence[Checked]) -> tuple[Remark, ...]:
    """Editing one step keeps them all, so one may ask for a part that has since been waived."""
    waived = [
        f"{opening}: {_part(line, '')}"
        for line in requirements
        if line.met == Met.WAIVED
        for opening in ("this part", "This part is missing")  # a teacher's own words stay
    ]
    return tuple(step for step in steps if not any(part in step.text for part in waived))


def strength(
    text: str, requirements: Sequence[Checked], evidence: Sequence[EvidenceSpan]
) -> Remark | None:
    """None if nothing was found to praise: made-up praise teaches nothing."""
    own = [span for span in evidence if span.specific and span.use != Use.COPIED]
    owed = [line for line in requirements if line.met != Met.WAIVED]
    met = [line for line in owed if line.met == Met.YES]
    if explained := next((span for span in own if span.explained), None):
        praise = "You backed up your point with a detail from the article: {}."
        return _about(text, explained, praise)
    if len(met) == len(owed) > 1:
        return Remark("You answered every part of the task.", met[0].start, met[0].end)
    if own:
        return _about(text, own[0], "You used a detail from the article: {}.")
    if met:
        return Remark(f"You answered this part: {_part(met[0])}", met[0].start, met[0].end)
    return None


def _answer_what_is_missing(text: str, requirements: Sequence[Checked]) -> Iterator[Remark]:
    for line in requirements:
        if line.met == Met.NO:
            by_machine = line.confidence is not None
            opening = "I couldn’t find this part" if by_machine else "This part is missing"
            yield Remark(f"{opening}: {_part(line)} Add a sentence or two for it.")
        elif line.met == Met.PARTLY:
            advice = f"You made a start on this part: {_part(line)} Say more about it."
            yield Remark(advice, line.start, line.end)
    for line in requirements:
        if line.met == Met.UNSURE:
            where = "your writing" if line.start is None else _quote(text[line.start : line.end])
            question = f"Does {where} answer this part: {_part(line, '?')} If not, add a sentence."
            yield Remark(question, line.start, line.end)


def _details(evidence: Sequence[EvidenceSpan]) -> int:
    return len({span.source or span.start for span in evidence})


def _use_more_evidence(
    task: Task, evidence: Sequence[EvidenceSpan], points: Sequence[Passage]
) -> Remark:
    found = {
        0: "I couldn’t find a detail from the article. Add one that supports your point.",
        1: "I found one detail from the article. Add another that supports your point.",
        2: "I found two details from the article. Add one more that supports your point.",
    }[_details(evidence)]
    used = used_points(task, points, [span.source for span in evidence if span.source])
    if missed := next((p for p, seen in zip(points, used, strict=True) if not seen), None):
        found += f" You could read the part that starts {_quote(task.quote(missed))}."
    return Remark(found)


def _about(text: str, span: EvidenceSpan, message: str) -> Remark:
    return Remark(message.format(_quote(text[span.start : span.end])), span.start, span.end)


def _part(line: Checked, stop: str = ".") -> str:
    """The requirement, whole, as the end of a sentence."""
    words = line.text.rstrip(".")
    return f"“{words}”" if words.endswith(("?", "!")) else f"“{words}”{stop}"


def _quote(words: str) -> str:
    """Enough of the words to find them by. The sentence around them brings its own full stop."""
    words = " ".join(words.split()).translate(_INNER_QUOTES).rstrip(".")
    if len(words) > QUOTED_CHARACTERS:
        words = words[:QUOTED_CHARACTERS].rsplit(" ", 1)[0].rstrip(",;:.") + "…"
    return f"“{words}”"
