"""Steps for the requirements that are surely not met. A doubtful one is the teacher's to settle."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grading.feedback.advice import remedies
from grading.feedback.advice.length import (
    change_length,
    is_a_little_off,
    is_near_enough,
    share_of_limit,
)
from grading.feedback.advice.positions import ask_for_position, in_doubt
from grading.feedback.advice.remedies import pointing, step
from grading.feedback.advice.situation import Situation, span_of
from grading.feedback.advice.wording import joined, quoted
from grading.feedback.annotations import Annotation, sure
from grading.feedback.content import Checked, Met
from mlcore.findings import Part
from mlcore.requirements.argument import name_of
from mlcore.requirements.citations import WHICH_SOURCE, forms_asked, quotations_allowed
from mlcore.requirements.classifier import Aspect
from mlcore.requirements.details import wanted_by
from mlcore.requirements.naming import Packet
from mlcore.sources import cite
from mlcore.task import RequirementKind, Trait
from mlcore.text.reporting import REPORTS

MEET = "meet_requirement"
_REQUIREMENT_CHARACTERS = 300
_OTHERS_NAMED = 2
_SAYS_WHO = re.compile(rf"\b(?:{REPORTS}|according|article|author|source|text)\b", re.I)
_NEED_EVIDENCE = (Aspect.EXPLANATION, Aspect.ATTRIBUTION)
_NEED_A_POSITION = (Aspect.COUNTERCLAIM, Aspect.REBUTTAL)
_CLEARLY_FROM_THE_SOURCE = 4  # content words in common


def missing_parts(essay: Situation) -> Iterator[Annotation]:
    """Yield a step for each, the weightiest first. Citing waits for something to cite."""
    lines = [line for line in essay.marked.requirements if line.met in (Met.NO, Met.PARTLY)]
    lines = [line for line in lines if not is_near_enough(essay, line)]
    steps = [(line, found) for line in lines if (found := _step(essay, line))]
    steps.sort(key=lambda pair: _rank(essay, *pair))
    plain = [line for line, found in steps if found.code == MEET]
    # Only one step of a kind is shown. So a short essay has another kind, if it needs one, and the
    # first of the rest names those that come after it.
    short = [line for line in plain if plain[1:] and share_of_limit(essay, line) < 1]
    plain = [line for line in plain if line not in short]
    for line, found in steps:
        later = plain[plain.index(line) + 1 :] if line in plain else []
        code = "write_more" if line in short else found.code
        yield replace(
            found, code=code, text=joined(found.text, *_also(essay, later)), about=line.key
        )


def _rank(essay: Situation, line: Checked, found: Annotation) -> int:
    """What the essay must say comes first, in the task's order, and its finish last."""
    if share_of_limit(essay, line) != 1:
        return 4 if is_a_little_off(essay, line) else 1
    if _lacking(essay, line) in _NEED_A_POSITION:
        return 2
    return 3 if line.kind is RequirementKind.CITATION and found.code != "add_evidence" else 0


def _also(essay: Situation, lines: Sequence[Checked]) -> Iterator[str]:
    """Name the other parts that only this task asks for. The checklist has the usual ones."""
    own = [
        line for line in lines if not essay.aspects[line.key] and share_of_limit(essay, line) == 1
    ]
    if own:
        yield essay.say("also_missing", parts=" and ".join(map(part, own[:_OTHERS_NAMED])))
    long = (line for line in lines if share_of_limit(essay, line) > 1)
    yield from (essay.say("also_length", count=line.note) for line in long)


def part(line: Checked) -> str:
    return quoted(line.text, _REQUIREMENT_CHARACTERS)


def _step(essay: Situation, line: Checked) -> Annotation | None:
    lacking = _lacking(essay, line)
    bare = essay.task.has_article and essay.needs_details and not essay.best_details
    if lacking in _NEED_EVIDENCE and bare and line.confidence is not None:
        return remedies.add_evidence(essay)
    if lacking in _NEED_A_POSITION and in_doubt(essay):
        return None
    if share_of_limit(essay, line) != 1:
        return change_length(essay, line, MEET)
    match lacking:
        case Aspect.POSITION if essay.lacks_position:
            return ask_for_position(essay)
        case Aspect.POSITION if line.note and (at := essay.position):
            return step("state_position", at, essay.say("move_position", at))
        case Aspect.DETAILS if _too_few_sources(essay, line):
            return _with_the_count(essay, line, remedies.use_another_source(essay))
        case Aspect.DETAILS | Aspect.SUPPORT:
            return remedies.add_evidence(essay)  # with no count, since details can be missed
        case Aspect.EXPLANATION if line.confidence is not None and _reasons_well(essay):
            return None  # the score and the verdict disagree, which is for the teacher to settle
        case Aspect.EXPLANATION:
            return remedies.explain_evidence(essay)
        case Aspect.ATTRIBUTION:
            return _cite(essay, line)
        case Aspect.QUOTATION if quotations_allowed(line.text) is None:
            return _with_the_count(
                essay, line, step("cite_source", None, essay.say("quote_source"))
            )
        case Aspect.CONCLUSION if line.met == Met.NO or line.note:
            return remedies.add_conclusion(essay, MEET)
        case Aspect.REBUTTAL:
            at = next(iter(essay.sure_parts(Part.COUNTERCLAIM)), None)
            return pointing(essay, MEET, "add_rebuttal", at, "good_place")
        case Aspect.COUNTERCLAIM:
            return _with_the_count(essay, line, _counterclaim(essay))
        case Aspect.LEAD | Aspect.INTRODUCTION | Aspect.CLAIM as aspect:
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


def _counterclaim(essay: Situation) -> Annotation:
    phrase = "add_other_reading" if essay.demands.judge_the_author else "add_counterclaim"
    # Otherwise the praise, or the step that asks for reasons, will quote the position.
    at = essay.position if essay.backing and essay.previews_reasons else None
    if at and essay.takes_a_side(at) and essay.quoting.reads_well(at, slips=1):
        return step(MEET, at, essay.say("who_disagrees", at), essay.say(phrase))
    ending = essay.sentences(essay.paragraphs[-1]) if essay.sure_parts(Part.CONCLUSION) else []
    return pointing(
        essay, MEET, phrase, ending[0] if essay.middle and ending else None, "put_before"
    )


def _reasons_well(essay: Situation) -> bool:
    shares = (essay.share_of(trait) for trait in (Trait.REASONING, Trait.EVIDENCE))
    return next((share == 1 for share in shares if share is not None), False)


def _too_few_sources(essay: Situation, line: Checked) -> bool:
    packet = Packet(essay.task)
    used = {packet.source_of(one.source) for one in sure(essay.marked.evidence) if one.source}
    return 0 < len(used) < wanted_by(line.text, packet).sources


def _with_the_count(essay: Situation, line: Checked, found: Annotation) -> Annotation:
    """Open a step with the requirement, where some of it is done or it asks for a number."""
    if line.met != Met.PARTLY and not line.note[:1].isdigit():
        return found
    return replace(found, text=joined(essay.say("task_says", part=part(line)), found.text))


def _cite(essay: Situation, line: Checked) -> Annotation:
    # The teacher's own form of citation, or number of them, matters more than our frame.
    particular = forms_asked(line.text) or line.met == Met.PARTLY
    asked = essay.say("task_says", part=part(line)) if particular else ""
    if line.note == WHICH_SOURCE:
        return step("cite_source", None, essay.say("name_the_source"))
    cited = [span_of(answer) for answer in essay.marked.answers(line.key)]
    best, others = essay.best_details[:1], essay.best_details[1:]  # the best is for the praise
    for detail in [*sorted(others, key=essay.shared, reverse=True), *best]:
        at, clear = span_of(detail), essay.shared(detail) >= _CLEARLY_FROM_THE_SOURCE
        if detail.source and clear and at not in cited and not _SAYS_WHO.search(essay.doc[at]):
            place = cite(essay.task, detail.source)
            return step(
                "cite_source", at, asked, essay.say("cite_source", essay.gist(detail), place=place)
            )
    return step("cite_source", None, asked, essay.say("cite_any_source"))


def _any_requirement(essay: Situation, line: Checked) -> Annotation:
    at = next(map(span_of, essay.marked.answers(line.key)), None)
    if line.note:
        found = f"{line.note[0].upper()}{line.note[1:]}."
        if line.kind is RequirementKind.COUNT:
            found = essay.say("you_have", count=line.note)
        asked = essay.say("task_says", part=part(line))
        return step(MEET, at, asked, found, essay.say("put_right"))
    by_machine = line.confidence is not None
    phrase = "partly" if line.met == Met.PARTLY else "not_found" if by_machine else "missing"
    where = essay.say("start_with", at) if at else ""
    return step(MEET, at, essay.say(phrase, part=part(line)), where)
