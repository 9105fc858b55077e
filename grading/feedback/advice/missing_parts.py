"""Steps for the requirements that are surely not met. A doubtful one is the teacher's to settle."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grading.feedback.advice import remedies
from grading.feedback.advice.remedies import pointing, step
from grading.feedback.advice.situation import Situation, span_of
from grading.feedback.advice.wording import joined, quoted
from grading.feedback.annotations import Annotation
from grading.feedback.content import Checked, Met
from mlcore.findings import Part
from mlcore.requirements.argument import name_of
from mlcore.requirements.citations import forms_asked
from mlcore.requirements.classifier import Aspect
from mlcore.requirements.details import wanted_by
from mlcore.requirements.naming import Packet
from mlcore.sources import cite
from mlcore.task import RequirementKind

MEET = "meet_requirement"
_REQUIREMENT_CHARACTERS = 300
_OTHERS_NAMED = 2
_SAYS_WHO = re.compile(r"\b(?:says?|said|states?|according|article|author|source|text)\b", re.I)
_NEED_EVIDENCE = (Aspect.EXPLANATION, Aspect.ATTRIBUTION)
_CLEARLY_FROM_THE_SOURCE = 4  # content words in common


def missing_parts(essay: Situation) -> Iterator[Annotation]:
    """Yield a step for each, in the task's order. Citing waits until there is something to cite."""
    lines = [line for line in essay.marked.requirements if line.met in (Met.NO, Met.PARTLY)]
    lines.sort(key=lambda line: line.kind is RequirementKind.CITATION)
    steps = [(line, found) for line in lines if (found := _step(essay, line))]
    plain = [line for line, found in steps if found.code == MEET]
    for line, found in steps:
        # Only one step of a kind is shown, so it names the parts that come after it.
        later = plain[plain.index(line) + 1 :][:_OTHERS_NAMED] if line in plain else []
        also = later and essay.say("also_missing", parts=" and ".join(map(part, later)))
        yield replace(found, text=joined(found.text, also or ""), about=line.key)


def part(line: Checked) -> str:
    return quoted(line.text, _REQUIREMENT_CHARACTERS)


def _step(essay: Situation, line: Checked) -> Annotation | None:
    lacking = _lacking(essay, line)
    if lacking in _NEED_EVIDENCE and essay.task.has_article:
        if essay.unusable:
            return None
        if not essay.details and line.confidence is not None:
            return remedies.add_evidence(essay)
    match lacking:
        case Aspect.POSITION if essay.lacks_position:
            return remedies.state_position(essay)
        case Aspect.POSITION if line.note and (at := essay.position):
            return step("state_position", at, essay.say("move_position", at))
        case Aspect.DETAILS | Aspect.SUPPORT:
            return _with_the_count(essay, line, remedies.add_evidence(essay))
        case Aspect.EXPLANATION:
            return remedies.explain_evidence(essay)
        case Aspect.ATTRIBUTION:
            return _cite(essay, line)
        case Aspect.QUOTATION:
            return _with_the_count(
                essay, line, step("cite_source", None, essay.say("quote_source"))
            )
        case Aspect.CONCLUSION if line.met == Met.NO or line.note:
            return remedies.add_conclusion(essay, MEET)
        case Aspect.REBUTTAL:
            at = next(iter(essay.sure_parts(Part.COUNTERCLAIM)), None)
            return pointing(essay, MEET, "add_rebuttal", at, "back_up")
        case Aspect.LEAD | Aspect.INTRODUCTION | Aspect.CLAIM | Aspect.COUNTERCLAIM as aspect:
            return _with_the_count(essay, line, step(MEET, None, essay.say(f"add_{aspect}")))
    return _any_requirement(essay, line)


def _lacking(essay: Situation, line: Checked) -> Aspect | None:
    """Return which of the things that a requirement asks for is lacking, if that is known."""
    asked: Sequence[Aspect] = essay.aspects[line.key]
    if len(asked) > 1 and line.kind is RequirementKind.ELEMENT:
        return next((one for one in asked if f"no {name_of(one)}" in line.note), None)
    if len(asked) > 1 and line.kind is RequirementKind.EVIDENCE:
        wanted = wanted_by(line.text, Packet(essay.task)).details
        return Aspect.DETAILS if len(essay.details) < wanted else Aspect.EXPLANATION
    return asked[0] if len(asked) == 1 or (asked and line.met == Met.NO) else None


def _with_the_count(essay: Situation, line: Checked, found: Annotation) -> Annotation:
    """Open a step with the requirement, where some of it is done or it asks for a number."""
    if line.met != Met.PARTLY and not line.note[:1].isdigit():
        return found
    return replace(found, text=joined(essay.say("task_says", part=part(line)), found.text))


def _cite(essay: Situation, line: Checked) -> Annotation:
    # The teacher's own form of citation, or number of them, matters more than our frame.
    particular = forms_asked(line.text) or line.met == Met.PARTLY
    asked = essay.say("task_says", part=part(line)) if particular else ""
    cited = [span_of(answer) for answer in essay.marked.answers(line.key)]
    for detail in essay.details:
        at, clear = span_of(detail), essay.shared(detail) >= _CLEARLY_FROM_THE_SOURCE
        if detail.source and clear and at not in cited and not _SAYS_WHO.search(essay.doc[at]):
            how = essay.say("cite_source", place=cite(essay.task, detail.source))
            return step("cite_source", at, asked, how, essay.say("start_with", at))
    return step("cite_source", None, asked, essay.say("cite_any_source"))


def _any_requirement(essay: Situation, line: Checked) -> Annotation:
    at = next(map(span_of, essay.marked.answers(line.key)), None)
    if line.note:
        found = f"{line.note[0].upper()}{line.note[1:]}."
        if line.kind is RequirementKind.COUNT:
            found = f"You have {line.note}."
        asked = essay.say("task_says", part=part(line))
        return step(MEET, at, asked, found, essay.say("put_right"))
    by_machine = line.confidence is not None
    phrase = "partly" if line.met == Met.PARTLY else "not_found" if by_machine else "missing"
    where = essay.say("start_with", at) if at else ""
    return step(MEET, at, essay.say(phrase, part=part(line)), where)
