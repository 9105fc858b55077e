"""A comment on each criterion: what the essay surely does, and what holds it back.

The steps say what to do, so a comment leaves out what one of them is about.
"""

from collections.abc import Sequence

from grading.feedback.advice import cues
from grading.feedback.advice.criteria import next_level
from grading.feedback.advice.positions import in_doubt
from grading.feedback.advice.shape import is_one_block, need_of
from grading.feedback.advice.situation import LOW, Scored, Situation, span_of
from grading.feedback.advice.wording import joined, quoted
from grading.feedback.annotations import CRITERION, LANGUAGE, Annotation, Tag
from grading.feedback.content import Met
from grading.feedback.language import commonest_slip, misspelt
from mlcore.findings import Part, Slip
from mlcore.requirements.classifier import Aspect
from mlcore.requirements.notes import listed
from mlcore.task import Trait, Writing

_WORDS_NAMED = 3
_SLIGHT = {"seen_position", "seen_evidence", "seen_paragraphs"}  # too little to say of a low score
_WATCHED = (Slip.PUNCTUATION, Slip.CAPITALS, Slip.GRAMMAR)
_STEPS_ON = {
    Trait.CLAIM: {"sharpen_position", "keep_to_position"},
    Trait.EVIDENCE: {"add_evidence", "be_specific", "explain_evidence"},
    Trait.REASONING: {"explain_evidence"},
    Trait.ORGANISATION: {"organise"},
}


def criterion_comments(essay: Situation, steps: Sequence[Annotation]) -> list[Annotation]:
    codes = {one.code for one in steps}
    return [
        Annotation(CRITERION, text=_comment(essay, one, codes), about=one.key)
        for one in essay.scores
    ]


def _comment(essay: Situation, scored: Scored, steps: set[str]) -> str:
    """The score decides whether there is any praise, and whether a finding is needed for advice."""
    trait = scored.trait or Trait.OVERALL
    fault = _fault(essay, trait)
    usual = f"{trait}_{'top' if scored.share == 1 else 'low' if scored.share < LOW else 'middle'}"
    if trait is Trait.CONVENTIONS:
        return joined(essay.say(usual), "" if "fix_language" in steps else _slips(essay))
    if scored.share == 1:
        return essay.say("overall_top" if fault or essay.unusable else usual)
    if fault:
        return essay.say(fault)
    if trait is Trait.OVERALL:
        return next_level(essay, scored) or essay.say(usual)
    seen = _seen(essay, trait) if scored.share > 0 and not essay.unusable else ""
    advice = _lacking(essay, trait)
    if seen and not steps.isdisjoint(_STEPS_ON[trait]):
        advice = ""
    elif not advice and (not seen or (seen in _SLIGHT and scored.share < LOW)):
        seen, advice = "", usual
    said = (essay.say(one, openers=_signposts(essay)) for one in (seen, advice) if one)
    return joined(*said)


def _fault(essay: Situation, trait: Trait) -> str:
    """Return the phrase for a finding that leaves no room for praise of a trait."""
    match trait:
        case Trait.OVERALL | Trait.CLAIM | Trait.TASK_COMPLETION if essay.unusable:
            return "first_the_task"
        case Trait.CLAIM if in_doubt(essay):
            return "no_verdict" if essay.demands.judge_the_author else "no_position"
        case Trait.EVIDENCE if essay.unusable or essay.much_copied:
            return "first_your_point"
        case Trait.EVIDENCE if essay.misread:
            return "facts_first"
        case Trait.EVIDENCE if essay.asking(Aspect.DETAILS) and essay.needs_details:
            return "evidence_more" if essay.detail_count else "evidence_none"
        case Trait.ORGANISATION if is_one_block(essay):
            return "make_paragraphs_comment"
        case Trait.ORGANISATION if essay.fails(Aspect.CONCLUSION):
            return "organisation_ending"
    return ""


def _seen(essay: Situation, trait: Trait) -> str:
    """Return the phrase for something that the essay surely does, if there is one."""
    explained = [one for one in essay.plain_details if Tag.UNEXPLAINED not in one.tags]
    comments = len(explained) > 1 and all(
        line.met == Met.YES for line in essay.asking(Aspect.EXPLANATION)
    )
    match trait:
        case Trait.CLAIM if essay.position or essay.sure_parts(Part.POSITION):
            early = essay.position in essay.opening
            return "seen_early_position" if early else "seen_position"
        case Trait.EVIDENCE if comments:
            quotes = sum(essay.gist(one) != span_of(one) for one in explained) > 1
            return "seen_quoting" if quotes else "seen_explained_details"
        case Trait.EVIDENCE if essay.plain_details:
            return "seen_evidence"
        case Trait.REASONING if comments:
            return "seen_explaining"
        case Trait.ORGANISATION if _signposts(essay):
            return "seen_signposts"
        case Trait.ORGANISATION if essay.middle:
            framed = essay.position in essay.opening and essay.sure_parts(Part.CONCLUSION)
            return "seen_shape" if framed else "seen_paragraphs"
    return ""


def _signposts(essay: Situation) -> str:
    """Return two of the phrases that open the paragraphs, if there are two."""
    found = (cues.SIGNPOST.match(essay.doc[one]) for one in essay.paragraphs[1:])
    phrases = list(dict.fromkeys(one[0] for one in found if one))
    return listed([*map(quoted, phrases[:2])]) if phrases[1:] else ""


def _lacking(essay: Situation, trait: Trait) -> str:
    """Return the phrase for what a finding shows a trait to need."""
    match trait:
        case Trait.CLAIM if essay.position and not essay.previews_reasons:
            return "claim_reasons" if essay.writing == Writing.ESSAY else ""
        case Trait.EVIDENCE if essay.plain_details[1:] and in_doubt(essay):
            return "evidence_needs_a_point"
        case Trait.EVIDENCE if essay.findings and essay.task.has_article and not essay.details:
            return "evidence_none"
        case Trait.EVIDENCE if essay.fails(Aspect.EXPLANATION):
            return "reasoning_low"
        case Trait.ORGANISATION if need := need_of(essay):
            return f"{need[0]}_comment"
    return ""


def _slips(essay: Situation) -> str:
    """Return the misspelt words, and the commonest kind of slip if that is another."""
    marks = essay.marked.of(LANGUAGE)
    words = misspelt(marks, essay.doc.text)[:_WORDS_NAMED]
    found = commonest_slip(marks, essay.doc.text)
    kind = found[0].code if found else None
    return joined(
        essay.say("spellings", spelt=listed([*map(quoted, words)])) if words else "",
        essay.say("watch", kind=kind) if kind in _WATCHED else "",
    )
