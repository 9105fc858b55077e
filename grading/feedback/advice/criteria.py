"""Advice that follows the scores: a step for the lowest criterion, and a comment on each."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from grading.feedback.advice import remedies
from grading.feedback.advice.remedies import step
from grading.feedback.advice.situation import Scored, Situation
from grading.feedback.advice.wording import joined, quoted
from grading.feedback.annotations import CRITERION, Annotation, Tag
from mlcore.findings import Part
from mlcore.task import LANGUAGE_TRAITS, Trait
from mlcore.text import word_count

LOW = 0.4  # of a scale: 2 of 1 to 4 is low, and 3 of 1 to 6 is not
_ENOUGH_DETAILS = 3
_LONG_SENTENCE = 40  # words
_LEVEL_CHARACTERS = 220
_GIVES_REASONS = re.compile(r"\b(?:because|since|due to|reasons?)\b", re.IGNORECASE)


def lowest_first(essay: Situation) -> Iterator[Annotation]:
    """Yield steps for the criteria that share the lowest score: one, or two if it is low.

    A step that a finding stands behind comes first, and then ideas come before language.
    """
    lowest = min((one.share for one in essay.scores), default=1)
    tied = [one for one in essay.scores if one.share == lowest < 1]
    tied.sort(key=lambda one: (not _has_a_finding(essay, one), one.trait in LANGUAGE_TRAITS))
    steps = filter(None, (_step(essay, scored) for scored in tied))
    return islice(steps, 2 if lowest < LOW else 1)


def _has_a_finding(essay: Situation, scored: Scored) -> bool:
    if scored.trait is Trait.EVIDENCE:
        return essay.detail_count < _ENOUGH_DETAILS
    return scored.trait is Trait.ORGANISATION and remedies.is_one_block(essay)


def _step(essay: Situation, scored: Scored) -> Annotation | None:
    match scored.trait:
        case Trait.CLAIM if essay.lacks_position:
            return remedies.state_position(essay)
        case Trait.CLAIM if scored.share >= LOW or _opens_with_reasons(essay):
            return step("keep_to_position", essay.position, essay.say("keep_to_position"))
        case Trait.CLAIM if essay.position:
            return step(
                "sharpen_position", essay.position, essay.say("sharpen_position", essay.position)
            )
        case Trait.CLAIM:
            return step("sharpen_position", None, essay.say("check_position"))
        case Trait.EVIDENCE if essay.detail_count < _ENOUGH_DETAILS:
            return remedies.add_evidence(essay)
        case Trait.EVIDENCE:
            return step("add_evidence", None, essay.say("choose_evidence"))
        case Trait.REASONING:
            return remedies.explain_evidence(essay)
        case Trait.ORGANISATION:
            return remedies.organise(essay)
        case Trait.COHESION:
            return step("link_ideas", None, essay.say("link_ideas"))
        case Trait.VOCABULARY:
            return step("choose_words", None, essay.say("choose_words"))
        case Trait.SENTENCE_STRUCTURE:
            return _sentences(essay)
        case Trait.GRAMMAR | Trait.CONVENTIONS:
            general = step("fix_language", None, essay.say("proofread"))
            return remedies.fix_language(essay) or general
    # With one criterion, every other step is already about it.
    if len(essay.scores) > 1 and (level := _next_level(essay, scored)):
        work_on = essay.say("work_on", criterion=scored.name)
        return replace(step("reach_next_level", None, work_on, level), about=scored.key)
    return None


def _opens_with_reasons(essay: Situation) -> bool:
    return bool(essay.position and _GIVES_REASONS.search(essay.doc[essay.position]))


def _sentences(essay: Situation) -> Annotation:
    own = [one for one in essay.body if essay.is_own(one)]
    longest = max(own, key=lambda span: span.end - span.start, default=None)
    if longest and word_count(essay.doc[longest]) > _LONG_SENTENCE:
        return step("shape_sentences", longest, essay.say("split_sentence", longest))
    return step("shape_sentences", None, essay.say("vary_sentences"))


def _next_level(essay: Situation, scored: Scored) -> str:
    if not scored.next_level:
        return ""
    score, level = scored.next_level
    return joined(
        essay.say("next_level", score=f"{score:g}", level=quoted(level, _LEVEL_CHARACTERS))
    )


def criterion_comments(essay: Situation) -> list[Annotation]:
    return [Annotation(CRITERION, text=_comment(essay, one), about=one.key) for one in essay.scores]


def _comment(essay: Situation, scored: Scored) -> str:
    """Say what was seen and what to do next. The score decides whether there is any praise."""
    trait = scored.trait or Trait.OVERALL
    if scored.share == 1:
        return essay.say(
            f"{Trait.OVERALL if essay.unusable or _fault(essay, trait) else trait}_top"
        )
    if fault := _fault(essay, trait):
        return essay.say(fault)
    seen = _seen(essay, trait) if scored.share > 0 and not essay.unusable else ""
    # The advice for a low score would ask for what has just been seen.
    advice = essay.say(f"{trait}_{'middle' if seen or scored.share >= LOW else 'low'}")
    if trait is Trait.OVERALL:
        return _next_level(essay, scored) or advice
    return joined(seen and essay.say(seen), advice)


def _fault(essay: Situation, trait: Trait) -> str:
    """Return the phrase for a finding that must come before anything else about a trait."""
    if essay.unusable and trait is Trait.EVIDENCE:
        return "first_your_point"
    if essay.unusable and trait in (Trait.OVERALL, Trait.CLAIM, Trait.TASK_COMPLETION):
        return "first_the_task"
    if trait is Trait.CLAIM and essay.lacks_position:
        return "no_position"
    if trait is Trait.EVIDENCE and essay.mismatches:
        return "facts_first"
    return "one_block" if trait is Trait.ORGANISATION and remedies.is_one_block(essay) else ""


def _seen(essay: Situation, trait: Trait) -> str:
    """Return the phrase for something that the essay surely does, if there is one."""
    match trait:
        case Trait.CLAIM if essay.position:
            return "seen_position"
        case Trait.EVIDENCE if essay.details:
            return "seen_evidence" if essay.detail_count > 1 else "seen_one_detail"
        case Trait.REASONING if sum(Tag.UNEXPLAINED not in d.tags for d in essay.details) > 1:
            return "seen_explaining"
        case Trait.ORGANISATION if essay.paragraphs[2:]:
            whole = essay.position and essay.sure_parts(Part.CONCLUSION)
            return "seen_shape" if whole else "seen_paragraphs"
    return ""
