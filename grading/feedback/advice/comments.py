"""A comment on each criterion: what the essay surely does, then what to do next."""

from grading.feedback.advice import remedies
from grading.feedback.advice.criteria import next_level
from grading.feedback.advice.positions import in_doubt, loose_ending
from grading.feedback.advice.shape import is_one_block, need_of
from grading.feedback.advice.situation import LOW, Scored, Situation
from grading.feedback.advice.wording import joined, quoted
from grading.feedback.annotations import CRITERION, LANGUAGE, Annotation, Tag
from grading.feedback.content import Met
from grading.feedback.language import misspelt
from mlcore.findings import Part
from mlcore.requirements.classifier import Aspect
from mlcore.requirements.notes import listed
from mlcore.task import Trait, Writing

_WORDS_NAMED = 3


def criterion_comments(essay: Situation) -> list[Annotation]:
    return [Annotation(CRITERION, text=_comment(essay, one), about=one.key) for one in essay.scores]


def _comment(essay: Situation, scored: Scored) -> str:
    """The score decides whether there is any praise."""
    trait = scored.trait or Trait.OVERALL
    if scored.share == 1:
        return _top(essay, trait)
    if fault := _fault(essay, trait):
        return essay.say(fault)
    seen = _seen(essay, trait) if scored.share > 0 and not essay.unusable else ""
    # The advice for a low score would ask for what has just been seen.
    usual = f"{trait}_{'middle' if seen or scored.share >= LOW else 'low'}"
    advice = essay.say(_lacking(essay, trait, low=scored.share == 0) or usual)
    if trait is Trait.OVERALL:
        return next_level(essay, scored) or advice
    if trait is Trait.CONVENTIONS:
        return joined(advice, _spellings(essay))
    if not seen:
        return advice
    return joined(essay.say(seen), essay.say("then", advice=advice[0].lower() + advice[1:]))


def _top(essay: Situation, trait: Trait) -> str:
    """Praise the trait, unless a finding says otherwise and so may a step."""
    if trait is Trait.CONVENTIONS and (spellings := _spellings(essay, "spellings_left")):
        return joined(essay.say("overall_top"), spellings)
    thin = trait is Trait.EVIDENCE and essay.asking(Aspect.DETAILS) and essay.needs_details
    unfinished = trait is Trait.ORGANISATION and _unmet(essay, Aspect.CONCLUSION)
    doubtful = essay.unusable or thin or unfinished or _fault(essay, trait)
    return essay.say(f"{Trait.OVERALL if doubtful else trait}_top")


def _fault(essay: Situation, trait: Trait) -> str:
    """Return the phrase for a finding that must come before anything else about a trait."""
    if essay.unusable and trait is Trait.EVIDENCE:
        return "first_your_point"
    if essay.unusable and trait in (Trait.OVERALL, Trait.CLAIM, Trait.TASK_COMPLETION):
        return "first_the_task"
    if trait is Trait.CLAIM and essay.lacks_position:
        return "no_position"
    if trait is Trait.CLAIM and essay.judges_no_author:
        return "no_verdict"
    if trait is Trait.EVIDENCE and essay.misread:
        return "facts_first"
    one_block = trait is Trait.ORGANISATION and is_one_block(essay)
    return "make_paragraphs_comment" if one_block else ""


def _seen(essay: Situation, trait: Trait) -> str:
    """Return the phrase for something that the essay surely does, if there is one."""
    match trait:
        case Trait.CLAIM if essay.position:
            return "seen_position"
        case Trait.EVIDENCE if essay.details[1:]:
            return "seen_evidence"
        case Trait.EVIDENCE if any(map(essay.is_plainly_the_readings, essay.details)):
            return "seen_one_detail"
        case Trait.REASONING if sum(Tag.UNEXPLAINED not in d.tags for d in essay.details) > 1:
            return "seen_explaining"
        case Trait.ORGANISATION if essay.paragraphs[2:]:
            opens = essay.position in essay.opening
            return (
                "seen_shape" if opens and essay.sure_parts(Part.CONCLUSION) else "seen_paragraphs"
            )
    return ""


def _lacking(essay: Situation, trait: Trait, *, low: bool) -> str:
    """Return the phrase for what a trait needs most, where the findings say more than a score."""
    if not essay.findings or essay.writing != Writing.ESSAY:
        return ""
    match trait:
        case Trait.CLAIM if in_doubt(essay):
            return "claim_low"
        case Trait.CLAIM if essay.position and not essay.previews_reasons:
            return "claim_reasons"
        case Trait.CLAIM if essay.position:
            return "claim_links" if loose_ending(essay) else "claim_weigh"
        case Trait.CLAIM if essay.parts_known:
            return "claim_weigh"
        case Trait.EVIDENCE if essay.task.has_article:
            return _evidence_lacks(essay, low=low)
        case Trait.ORGANISATION if _unmet(essay, Aspect.CONCLUSION):
            return "organisation_ending"
        case Trait.ORGANISATION if need := need_of(essay):
            return f"{need[0]}_comment"
        case Trait.ORGANISATION:
            return "organisation_low" if low else "order_points_comment"
    return ""


def _evidence_lacks(essay: Situation, *, low: bool) -> str:
    if essay.needs_details or not essay.details:
        return "evidence_more" if essay.details else "evidence_low"
    if remedies.unsupported_point(essay):
        return "evidence_everywhere"
    if low or _unmet(essay, Aspect.EXPLANATION):
        return "reasoning_low"
    if remedies.unexplained(essay):
        return "evidence_bare"
    return "evidence_middle" if essay.doc.quotations else "evidence_exact"


def _unmet(essay: Situation, aspect: Aspect) -> bool:
    lines = (line for line in essay.asking(aspect) if len(essay.aspects[line.key]) == 1)
    return any(line.met in (Met.NO, Met.PARTLY) for line in lines)


def _spellings(essay: Situation, phrase: str = "spellings") -> str:
    words = misspelt(essay.marked.of(LANGUAGE), essay.doc.text)[:_WORDS_NAMED]
    return essay.say(phrase, spelt=listed([*map(quoted, words)])) if words else ""
