"""The next steps, worst problem first. Each follows from a finding or a score."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from grading.feedback.advice import positions, remedies
from grading.feedback.advice.criteria import any_lowest, for_the_lowest
from grading.feedback.advice.length import is_a_little_off
from grading.feedback.advice.missing_parts import missing_parts
from grading.feedback.advice.remedies import pointing, step
from grading.feedback.advice.shape import is_one_block
from grading.feedback.advice.situation import STRONG, Situation, span_of
from grading.feedback.advice.wording import joined
from grading.feedback.annotations import Annotation, Tag, sound
from mlcore.findings import Part, Use
from mlcore.requirements.classifier import Aspect
from mlcore.sources import cite
from mlcore.task import Trait, Writing

MAX_STEPS = 3
# A teacher who removes one of these steps has overruled the flags behind it.
FLAGS_BEHIND = {
    "stay_on_topic": ("off_topic",),
    "use_own_words": ("copied_source", "copied_prompt"),
    "write_in_english": ("not_english",),
    "write_sentences": ("shuffled", "keyword_list"),
    "cut_repetition": ("repetition",),
}
_COPIED = 6  # content words in common with the source


def next_steps(essay: Situation) -> tuple[Annotation, ...]:
    """Return the most pressing steps, no two of one kind."""
    by_code: dict[str, Annotation] = {}
    for found in _in_order(essay):
        # The same advice, asked for by a requirement, takes that requirement's key.
        first = by_code.setdefault(found.code, found)
        if found.about and not first.about and found.text == first.text:
            by_code[found.code] = found
    steps = list(by_code.values())[:MAX_STEPS]
    if _only_language(steps):
        lowest = any_lowest(essay)
        if lowest and not any(one.code == lowest.code for one in steps):
            steps.insert(0, lowest)
    if _is_strong(essay, steps):
        steps.append(_stretch(essay, steps))
    return tuple(steps)


def _in_order(essay: Situation) -> Iterator[Annotation]:
    yield from _not_an_answer_yet(essay)
    if essay.flags & {"off_topic", "not_english", "shuffled", "keyword_list"}:
        return  # nothing else is worth doing to this text
    borrowed = [one for one in essay.plainly_copied if _is_borrowed(essay, one)]
    copying = [step("use_own_words", at, essay.say("copied", at)) for at in map(span_of, borrowed)]
    if len(copying) > 1 and "copied_source" not in essay.overruled:
        yield replace(copying[0], text=joined(copying[0].text, essay.say("look_for_others")))
    if essay.misread:
        yield _check_facts(essay)
    role = positions.take_the_role(essay)
    position = positions.ask_for_position(essay) if positions.in_doubt(essay) else None
    yield from filter(None, [position, role] if essay.lacks_position else [role, position])
    if essay.unusable:
        return  # the rest is advice on words that are about to be replaced
    lengths = {line.key for line in essay.marked.requirements if is_a_little_off(essay, line)}
    owed = list(missing_parts(essay))
    pressing = [one for one in owed if one.about not in lengths]
    yield from pressing[:1]
    if is_one_block(essay):
        yield remedies.organise(essay)
    yield from pressing[1:]
    scored = list(filter(None, [for_the_lowest(essay)]))
    yield from (one for one in scored if one.code != "fix_language")
    yield from (one for one in owed if one.about in lengths)
    yield from scored
    yield from copying[:1]
    if essay.findings:
        yield from _lesser_faults(essay)


def _is_borrowed(essay: Situation, copied: Annotation) -> bool:
    """A few words in common may only be the subject's own terms."""
    return not copied.source or essay.shared(copied) >= _COPIED


def _not_an_answer_yet(essay: Situation) -> Iterator[Annotation]:
    flags = essay.flags
    if "not_english" in flags:
        yield step("write_in_english", None, essay.say("write_in_english"))
    if "off_topic" in flags:
        task = remedies.the_task(essay)
        yield step("stay_on_topic", None, essay.say("stay_on_topic", task=task))
    if essay.much_copied:
        at = next(map(span_of, [*essay.plainly_copied, *essay.copied]), None)
        yield pointing(essay, "use_own_words", "copied_much", at, "start_with")
    if "copied_prompt" in flags:
        yield step("use_own_words", None, essay.say("repeats_the_task"))
    if flags & {"shuffled", "keyword_list"}:
        yield step("write_sentences", None, essay.say("write_sentences"))
    if "repetition" in flags:
        yield step("cut_repetition", None, essay.say("cut_repetition"))
    if "too_short" in flags and essay.writing != Writing.SHORT_ANSWER:
        yield step("write_more", None, essay.say("write_more"))


def _check_facts(essay: Situation) -> Annotation:
    wrong, *others = essay.mismatches
    place, at = cite(essay.task, wrong.source) if wrong.source else "that part", span_of(wrong)
    said = " ".join(essay.say("check_facts", at, place=place, reason=wrong.text).split())
    return step("check_facts", at, said, essay.say("check_the_others") if others else "")


def _lesser_faults(essay: Situation) -> Iterator[Annotation]:
    """Yield what no requirement asks about. Where one does, its verdict has settled the matter."""
    if essay.task.has_article and not essay.asking(Aspect.DETAILS):
        if essay.needs_details:
            yield remedies.add_evidence(essay)
        elif not essay.details and (vague := _vague(essay)):
            at = span_of(vague)
            how = remedies.reread(essay, vague.source)
            yield step("be_specific", at, essay.say("be_specific", at), how)
    if not essay.asking(Aspect.EXPLANATION) and remedies.unexplained(essay):
        yield remedies.explain_evidence(essay)
    expected = essay.demands.argue and essay.writing == Writing.ESSAY and essay.parts_known
    if expected and not essay.parts(Part.CONCLUSION) and not essay.asking(Aspect.CONCLUSION):
        yield remedies.add_conclusion(essay, "organise")
    if essay.share_of(Trait.CONVENTIONS) is None:  # or else its comment names the slips
        yield from filter(None, [remedies.fix_language(essay)])


def _vague(essay: Situation) -> Annotation | None:
    return next((one for one in sound(essay.marked.evidence) if Tag.VAGUE in one.tags), None)


def _is_strong(essay: Situation, steps: Sequence[Annotation]) -> bool:
    """Whether there is nothing to mend but language, or only polish on high scores."""
    if essay.unusable or not (essay.findings or essay.scores):
        return False
    if _only_language(steps):
        return True
    thin = essay.task.has_article and essay.needs_details
    pressing = essay.misread or positions.in_doubt(essay) or thin
    return not pressing and len(steps) < MAX_STEPS and _scored_high(essay)


def _only_language(steps: Sequence[Annotation]) -> bool:
    return all(one.code == "fix_language" for one in steps)


def _scored_high(essay: Situation) -> bool:
    return min((one.share for one in essay.scores), default=0) >= STRONG


def _stretch(essay: Situation, steps: Sequence[Annotation]) -> Annotation:
    weighed = essay.parts(Part.COUNTERCLAIM, Part.REBUTTAL) or essay.asking(Aspect.COUNTERCLAIM)
    if essay.demands.argue and not weighed:
        phrase = "stretch_objection" if essay.position else "stretch_other_side"
        return step("stretch", essay.position, essay.say(phrase, essay.position))
    # The best detail is kept for the praise.
    free = [one for one in essay.best_details[1:] if all(one.span != s.span for s in steps)]
    if at := next((essay.gist(one) for one in free if essay.gist(one) != span_of(one)), None):
        return step("stretch", at, essay.say("stretch_quotation", at))
    if not essay.task.has_article or any(one.code == Use.QUOTATION for one in essay.details):
        return step("stretch", None, essay.say("stretch_point"))
    at = next(map(span_of, free), None)
    return pointing(essay, "stretch", "stretch_quoting", at, "start_with")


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
