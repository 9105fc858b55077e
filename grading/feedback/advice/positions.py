"""Steps about the writer's position. A sentence is called the position only if it surely is."""

import re
from dataclasses import replace

from grading.feedback.advice import cues
from grading.feedback.advice.quoting import overlap
from grading.feedback.advice.remedies import pointing, step, the_task
from grading.feedback.advice.situation import LOW, Situation
from grading.feedback.advice.wording import joined
from grading.feedback.annotations import Annotation
from grading.feedback.content import Met
from mlcore.findings import Part
from mlcore.requirements.classifier import Aspect
from mlcore.task import Trait

SHARPEN = "sharpen_position"


def ask_for_position(essay: Situation) -> Annotation:
    """Return a step that holds even if the finder missed a position, or it is only implied."""
    code = "state_position" if essay.lacks_position else SHARPEN
    phrase = "state_position" if essay.demands.argue else "state_main_idea"
    task = essay.say("back_to_task", task=the_task(essay)) if essay.demands.command.strip() else ""
    if essay.demands.judge_the_author:
        phrase, task = "judge_the_author", ""
    # A thesis usually ends the first paragraph. A faint one may be there already.
    ending = essay.sentences(essay.paragraphs[0])[-1:] if essay.middle else []
    at = None if essay.unusable or (task and code == SHARPEN) else next(iter(ending), None)
    found = pointing(essay, code, phrase, at, "good_place")
    return replace(found, text=joined(task, found.text))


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
    at = next((one for one in about if essay.doc[one].startswith(name)), about[0])
    return step("take_the_role", at, essay.say("take_the_role", at, name=name))


def in_doubt(essay: Situation) -> bool:
    """Whether no position is sure, and the score or the task agrees that one is needed."""
    if essay.lacks_position or essay.judges_no_author:
        return True
    share, lines = essay.share_of(Trait.CLAIM), essay.asking(Aspect.POSITION)
    accepted = any(
        line.met == Met.WAIVED or (line.met == Met.YES and line.confidence is None)
        for line in lines
    )
    if share is None or share == 1 or accepted or essay.position or not essay.parts_known:
        return False
    if essay.demands.judge_the_author:
        return not any(map(essay.takes_a_side, essay.opening))
    return share == 0 or (share < LOW and not _may_open_with_one(essay))


def _may_open_with_one(essay: Situation) -> bool:
    """A suggested score shares the finder's doubts, so the opening's own words outweigh it."""
    found = any(overlap(one, at) for one in essay.opening for at in essay.parts(Part.POSITION))
    return found and any(
        essay.takes_a_side(one) or cues.GIVES_REASONS.search(essay.doc[one])
        for one in essay.opening
    )


def improve_position(essay: Situation) -> Annotation:
    """Return the step for a position that was scored lowest, asking for nothing that is there."""
    if in_doubt(essay):
        return ask_for_position(essay)
    at = essay.position
    if at and not essay.previews_reasons:
        return step(SHARPEN, at, essay.say("sharpen_position", at))
    return step("keep_to_position", None, essay.say("keep_to_position"))
