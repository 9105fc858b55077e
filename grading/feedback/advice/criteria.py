"""The step for the criterion that was scored lowest."""

from dataclasses import replace

from grading.feedback.advice import cues, remedies
from grading.feedback.advice.positions import improve_position
from grading.feedback.advice.remedies import step
from grading.feedback.advice.shape import need_of
from grading.feedback.advice.situation import STRONG, Scored, Situation
from grading.feedback.advice.wording import joined, quoted
from grading.feedback.annotations import Annotation
from mlcore.task import LANGUAGE_TRAITS, Trait
from mlcore.text import word_count

_FAR_BELOW = 0.5  # of a scale
_LONG_SENTENCE = 40  # words
_LEVEL_CHARACTERS = 220


def for_the_lowest(essay: Situation) -> Annotation | None:
    """Return a step for a criterion with the lowest score, with ideas before language.

    A score says too little to advise on if it is high or tied. A finding must then stand behind
    the step, unless the score is far below the best.
    """
    lowest = _lowest(essay)
    far = any(one.share - low.share >= _FAR_BELOW for one in essay.scores for low in lowest)
    if not far and (lowest[1:] or any(one.share >= STRONG for one in lowest)):
        lowest = [one for one in lowest if _has_a_finding(essay, one)]
    return next(filter(None, (_step(essay, scored) for scored in lowest)), None)


def any_lowest(essay: Situation) -> Annotation | None:
    """Return a step for an essay with none on its ideas, unless its lowest scores tie high."""
    lowest = _lowest(essay)
    tied_high = lowest[1:] and lowest[0].share >= STRONG
    return _step(essay, lowest[0]) if lowest and not tied_high else None


def _lowest(essay: Situation) -> list[Scored]:
    least = min((one.share for one in essay.scores), default=1)
    tied = (one for one in essay.scores if one.share == least < 1)
    return sorted(
        tied, key=lambda one: (not _has_a_finding(essay, one), one.trait in LANGUAGE_TRAITS)
    )


def _has_a_finding(essay: Situation, scored: Scored) -> bool:
    match scored.trait:
        case Trait.CLAIM:
            return bool(essay.position) and not essay.previews_reasons
        case Trait.EVIDENCE:
            return essay.needs_details
        case Trait.REASONING:
            return bool(remedies.unexplained(essay))
        case Trait.ORGANISATION:
            return bool(need_of(essay))
    return False


def _step(essay: Situation, scored: Scored) -> Annotation | None:
    match scored.trait:
        case Trait.CLAIM:
            return improve_position(essay)
        case Trait.EVIDENCE:
            return _evidence(essay)
        case Trait.REASONING:
            return remedies.explain_evidence(essay)
        case Trait.ORGANISATION:
            return remedies.organise(essay)
        case Trait.COHESION:
            later = [s for one in essay.middle for s in essay.sentences(one)] or essay.body[1:]
            at = next((one for one in later if not cues.LINKS_BACK.search(essay.doc[one])), None)
            return remedies.pointing(essay, "link_ideas", "link_ideas", at, "start_with")
        case Trait.VOCABULARY:
            return _words(essay)
        case Trait.SENTENCE_STRUCTURE:
            return _sentences(essay)
        case Trait.GRAMMAR | Trait.CONVENTIONS:
            general = step("fix_language", None, essay.say("proofread"))
            return remedies.fix_language(essay) or general
    # With one criterion, every other step is already about it.
    if len(essay.scores) > 1 and (level := next_level(essay, scored)):
        work_on = essay.say("work_on", criterion=scored.name)
        return replace(step("reach_next_level", None, work_on, level), about=scored.key)
    return None


def _evidence(essay: Situation) -> Annotation:
    thin = essay.needs_details or not essay.details or remedies.unsupported_point(essay)
    return remedies.add_evidence(essay) if thin else remedies.explain_evidence(essay)


def _words(essay: Situation) -> Annotation:
    for sentence in filter(essay.is_own, essay.body):
        if vague := cues.VAGUE_WORDS.search(essay.doc[sentence]):
            where = essay.say("word_in", sentence, word=vague[0])
            return step("choose_words", sentence, essay.say("choose_words"), where)
    return step("choose_words", None, essay.say("choose_words"))


def _sentences(essay: Situation) -> Annotation:
    own = [one for one in essay.body if essay.is_own(one)]
    longest = max(own, key=lambda span: span.end - span.start, default=None)
    if longest and word_count(essay.doc[longest]) > _LONG_SENTENCE:
        return step("shape_sentences", longest, essay.say("split_sentence", longest))
    return step("shape_sentences", None, essay.say("vary_sentences"))


def next_level(essay: Situation, scored: Scored) -> str:
    if not scored.next_level:
        return ""
    score, level = scored.next_level
    return joined(
        essay.say("next_level", score=f"{score:g}", level=quoted(level, _LEVEL_CHARACTERS))
    )
