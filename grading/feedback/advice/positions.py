"""Steps about the writer's position. A sentence is called the position only if it surely is."""

import re

from grading.feedback.advice import cues
from grading.feedback.advice.remedies import step, the_task
from grading.feedback.advice.situation import LOW, Situation, overlap, stems
from grading.feedback.annotations import Annotation
from grading.feedback.content import Met
from mlcore.findings import Part
from mlcore.requirements.classifier import Aspect
from mlcore.task import Trait
from mlcore.text import Span
from mlcore.text.index import ends_sentence

SHARPEN = "sharpen_position"


def state_position(essay: Situation) -> Annotation:
    if essay.demands.judge_the_author:
        return judge_the_author(essay, "state_position")
    if at := essay.opinion:
        # The opinion may be on something other than what the task asks.
        how = essay.say("state_position"), essay.say("opens_with", at)
        return step("state_position", at, _asked(essay), *how)
    at = next(iter(essay.opening), None) if not essay.unusable else None
    where = essay.say("opens_with", at) if at else ""
    return step("state_position", at, _asked(essay), essay.say("state_position"), where)


def judge_the_author(essay: Situation, code: str = SHARPEN) -> Annotation:
    at = next(iter(essay.opening), None) if not essay.unusable else None
    where = essay.say("in_opening", at) if at else ""
    return step(code, at, essay.say("judge_the_author"), where)


def take_the_role(essay: Situation) -> Annotation | None:
    """Return a step for an essay that speaks of the person whom it was to be written as."""
    if not (name := essay.demands.speaker) or re.search(
        rf"(?i)\b(?:i(?: am|['’]?m|,)?|name is|name['’]?s|me,?|it['’]?s|this is) {name}\b",
        essay.doc.text,
    ):
        return None
    about = [one for one in essay.body if re.search(rf"(?i)\b{name}\b", essay.doc[one])]
    if not about[1:]:
        return None
    at = next((one for one in about if ends_sentence(essay.doc[one])), about[0])
    return step("take_the_role", at, essay.say("take_the_role", at, name=name))


def in_doubt(essay: Situation) -> bool:
    """Whether no position is sure, and the opening and the score for one both suggest why."""
    share, lines = essay.share_of(Trait.CLAIM), essay.asking(Aspect.POSITION)
    accepted = any(
        line.met == Met.WAIVED or (line.met == Met.YES and line.confidence is None)
        for line in lines
    )
    if share is None or share == 1 or accepted or essay.position or not essay.parts_known:
        return False
    if essay.demands.judge_the_author:
        return not any(map(essay.takes_a_side, essay.opening))
    if essay.opinion or essay.opens_with_reasons:
        return share == 0
    return share < LOW or any("?" in essay.doc[one] for one in essay.opening[-1:])


def improve_position(essay: Situation, share: float) -> Annotation:
    """Return the step for a position that was scored lowest, asking for nothing that is there."""
    at = essay.position
    if essay.lacks_position:
        return state_position(essay)
    if at and not essay.previews_reasons:
        return step(SHARPEN, at, essay.say("sharpen_position", at))
    if not at and share < LOW and not essay.opens_with_reasons:
        return check_position(essay)
    if ending := loose_ending(essay):
        where = essay.say("paragraph_ending", ending)
        return step("keep_to_position", ending, essay.say("keep_to_position"), where)
    return step(SHARPEN, at, essay.say("qualify_position"), essay.say("look_at", at) if at else "")


def check_position(essay: Situation) -> Annotation:
    """Return a step that holds whether or not the position is there."""
    if essay.judges_no_author:
        return judge_the_author(essay)
    if essay.demands.judge_the_author and not essay.opinion:
        return step(SHARPEN, None, essay.say("verdict_first"))
    check = essay.say("check_position" if essay.demands.argue else "check_main_idea")
    if at := essay.opinion:
        return step(SHARPEN, at, _asked(essay), check, essay.say("build_on", at))
    return step(SHARPEN, None, _asked(essay), check)


def _asked(essay: Situation) -> str:
    task = the_task(essay)
    return essay.say("task_says", part=task) if essay.task.instructions.strip() else ""


def loose_ending(essay: Situation) -> Span | None:
    """Return the end of a middle paragraph that has no word of the task or the position."""
    answer = stems(essay.task.instructions) | stems(essay.doc[essay.position or (0, 0)])
    paragraphs = (essay.sentences(one) for one in essay.middle)
    endings = (sentences[-1] for sentences in paragraphs if sentences[1:])
    ending_well = essay.parts(Part.REBUTTAL, Part.CLAIM)
    for one in endings:
        text = essay.doc[one]
        linked = cues.OWN_COMMENT.search(text) or any(overlap(one, at) for at in ending_well)
        if not linked and answer.isdisjoint(stems(text)):
            return one
    return None
