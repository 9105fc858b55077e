"""The next steps, worst problem first. Each follows from a finding or a score."""

import re
from collections.abc import Collection, Iterator, Sequence

from grading.feedback.advice import remedies
from grading.feedback.advice.criteria import LOW, lowest_first
from grading.feedback.advice.missing_parts import missing_parts
from grading.feedback.advice.remedies import pointing, step
from grading.feedback.advice.situation import Situation, span_of
from grading.feedback.advice.wording import quoted
from grading.feedback.annotations import Annotation, Tag, sound
from grading.feedback.content import Met
from mlcore.findings import Part
from mlcore.requirements.classifier import Aspect
from mlcore.sources import cite
from mlcore.task import Trait, Writing
from mlcore.text import Span, sentences

MAX_STEPS = 3
# A teacher who removes one of these steps has overruled the flags behind it.
FLAGS_BEHIND = {
    "stay_on_topic": ("off_topic",),
    "use_own_words": ("copied_source", "copied_prompt"),
    "write_in_english": ("not_english",),
    "write_sentences": ("shuffled", "keyword_list"),
    "cut_repetition": ("repetition",),
}
_ENOUGH_DETAILS = {Writing.SHORT_ANSWER: 1, Writing.PARAGRAPH: 2, Writing.ESSAY: 3}
_THE_DEMAND = re.compile(r"\?|\b(?:write|create|explain|describe|argue|discuss)\b", re.IGNORECASE)
_TASK_CHARACTERS = 240
_QUOTE_MARK = re.compile('["“”]')
_COPIED = 6  # content words in common with the source
_STRONG = 0.65  # of a scale


def next_steps(essay: Situation) -> tuple[Annotation, ...]:
    """Return the most pressing steps, no two of one kind."""
    by_code: dict[str, Annotation] = {}
    for found in _in_order(essay):
        # The same advice, asked for by a requirement, takes that requirement's key.
        first = by_code.setdefault(found.code, found)
        if found.about and not first.about and found.text == first.text:
            by_code[found.code] = found
    steps = list(by_code.values())[:MAX_STEPS]
    if _is_strong(essay, steps) and (further := _stretch(essay)):
        steps = [*steps[: MAX_STEPS - 1], further]
    return tuple(steps)


def _in_order(essay: Situation) -> Iterator[Annotation]:
    yield from _not_an_answer_yet(essay)
    if essay.flags & {"off_topic", "not_english", "shuffled", "keyword_list"}:
        return  # nothing else is worth doing to this text
    if _surely_misread(essay):
        yield _check_facts(essay)
    if essay.lacks_position:
        yield remedies.state_position(essay)
    elif _position_in_doubt(essay):
        yield step("sharpen_position", None, essay.say("check_position"))
    yield from missing_parts(essay)
    if essay.unusable:
        return
    scored = lowest_first(essay)
    yield from filter(None, [next(scored, None)])
    if at := _plainly_copied(essay):
        yield step("use_own_words", at, essay.say("copied", at))
    yield from scored
    if essay.findings:
        yield from _lesser_faults(essay)


def _position_in_doubt(essay: Situation) -> bool:
    """Whether no position was surely found and its score is low. The models seldom say "none"."""
    share = essay.share_of(Trait.CLAIM)
    met = any(line.met in (Met.YES, Met.WAIVED) for line in essay.asking(Aspect.POSITION))
    low = share is not None and share < LOW
    return low and essay.parts_known and not met and not essay.position


def _plainly_copied(essay: Situation) -> Span | None:
    """Return the longest borrowing. One with a stray quotation mark may only be badly quoted."""
    bare = (one for one in essay.copied if not _QUOTE_MARK.search(essay.marked.words(one)))
    worst = max(bare, key=essay.shared, default=None)
    return (
        span_of(worst) if worst and (not worst.source or essay.shared(worst) >= _COPIED) else None
    )


def _not_an_answer_yet(essay: Situation) -> Iterator[Annotation]:
    flags = essay.flags
    if "not_english" in flags:
        yield step("write_in_english", None, essay.say("write_in_english"))
    if "off_topic" in flags:
        yield step("stay_on_topic", None, essay.say("stay_on_topic", task=_the_task(essay)))
    if essay.much_copied:
        at = next(map(span_of, essay.copied), None)
        yield pointing(essay, "use_own_words", "copied_much", at, "start_with")
    if "copied_prompt" in flags:
        yield step("use_own_words", None, essay.say("repeats_the_task"))
    if flags & {"shuffled", "keyword_list"}:
        yield step("write_sentences", None, essay.say("write_sentences"))
    if "repetition" in flags:
        yield step("cut_repetition", None, essay.say("cut_repetition"))
    if "too_short" in flags and essay.writing != Writing.SHORT_ANSWER:
        yield step("write_more", None, essay.say("write_more"))


def _the_task(essay: Situation) -> str:
    """Return the sentence of the instructions that says what to write."""
    text = essay.task.instructions
    parts = (text[start:end] for start, end in sentences(text))
    return quoted(next(filter(_THE_DEMAND.search, parts), text), _TASK_CHARACTERS)


def _surely_misread(essay: Situation) -> bool:
    """A lone mismatch with next to nothing of its source may be a fact from somewhere else."""
    wrong = essay.mismatches
    return len(wrong) > 1 or any(not one.source or essay.shared(one) > 1 for one in wrong)


def _check_facts(essay: Situation) -> Annotation:
    wrong, *others = essay.mismatches
    place, at = cite(essay.task, wrong.source) if wrong.source else "that part", span_of(wrong)
    said = " ".join(essay.say("check_facts", at, place=place, reason=wrong.text).split())
    return step("check_facts", at, said, essay.say("check_the_others") if others else "")


def _lesser_faults(essay: Situation) -> Iterator[Annotation]:
    """Yield what no requirement asks about. Where one does, its verdict has settled the matter."""
    if remedies.is_one_block(essay):
        yield remedies.organise(essay)
    if essay.task.has_article and not essay.asking(Aspect.DETAILS):
        if essay.detail_count < _ENOUGH_DETAILS[essay.writing]:
            yield remedies.add_evidence(essay)
        elif not essay.details and (vague := _vague(essay)):
            at = span_of(vague)
            how = remedies.reread(essay, vague.source)
            yield step("be_specific", at, essay.say("be_specific", at), how)
    if not essay.asking(Aspect.EXPLANATION) and remedies.unexplained(essay):
        yield remedies.explain_evidence(essay)
    expected = essay.argues and essay.writing == Writing.ESSAY and essay.parts_known
    if expected and not essay.parts(Part.CONCLUSION) and not essay.asking(Aspect.CONCLUSION):
        yield remedies.add_conclusion(essay, "organise")
    yield from filter(None, [remedies.fix_language(essay)])


def _vague(essay: Situation) -> Annotation | None:
    return next((one for one in sound(essay.marked.evidence) if Tag.VAGUE in one.tags), None)


def _is_strong(essay: Situation, steps: Sequence[Annotation]) -> bool:
    """Whether there is nothing to mend but language, or only polish on high scores."""
    if essay.unusable or not (essay.findings or essay.scores):
        return False
    if all(one.code == "fix_language" for one in steps):
        return True
    pressing = essay.mismatches or essay.lacks_position or any(one.about for one in steps)
    return not pressing and min((one.share for one in essay.scores), default=0) >= _STRONG


def _stretch(essay: Situation) -> Annotation | None:
    if essay.argues and essay.position and not essay.parts(Part.COUNTERCLAIM, Part.REBUTTAL):
        phrase, at = "stretch_objection", essay.position
    elif len(essay.details) >= _ENOUGH_DETAILS[Writing.ESSAY]:
        phrase, at = "stretch_weigh", span_of(essay.details[0])
    elif essay.argues and not essay.parts(Part.COUNTERCLAIM, Part.REBUTTAL):
        return step("stretch", None, essay.say("stretch_other_side"))
    elif own := [one for one in essay.body if essay.is_own(one)]:
        phrase, at = "stretch_detail", max(own, key=lambda span: span.end - span.start)
    else:
        return None
    return step("stretch", at, essay.say(phrase, at))


def with_teachers_steps(
    found: Sequence[Annotation], own: Sequence[Annotation], settled: Collection[str]
) -> list[Annotation]:
    """The machine's steps, each replaced by the teacher's on its topic, then the teacher's others.

    A step with no words is one that the teacher removed. One that they only reworded goes when its
    requirement is `settled`. The machine's steps make way for the teacher's.
    """
    by_topic = {one.topic: one for one in (*found, *own)}
    steps = [
        one
        for one in by_topic.values()
        if one.text and (one.about not in settled or Tag.REWRITTEN in one.tags)
    ]
    theirs = [one for one in steps if one in own]
    kinds = {one.code for one in theirs if Tag.REWRITTEN not in one.tags}
    ours = [one for one in steps if one not in own and one.code not in kinds]
    kept = [*theirs, *ours[: max(0, MAX_STEPS - len(theirs))]]
    return [one for one in steps if one in kept]
