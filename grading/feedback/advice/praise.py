"""The one strength. Nothing copied, misread, off topic or scored low is praised."""

import re
from collections.abc import Iterator, Sequence

from grading.feedback.advice import cues
from grading.feedback.advice.missing_parts import MEET, part
from grading.feedback.advice.positions import in_doubt
from grading.feedback.advice.situation import LOW, SENTENCE_CHARACTERS, Situation, overlap, span_of
from grading.feedback.advice.wording import joined
from grading.feedback.annotations import LANGUAGE, STRENGTH, Annotation, Tag
from grading.feedback.content import Met
from mlcore.findings import Part, Use
from mlcore.requirements.classifier import Aspect
from mlcore.task import RequirementKind, Trait
from mlcore.text import Span
from mlcore.text.reporting import credits_a_source

_A_REASON = re.compile(r"\b(?:because|reason)\b", re.IGNORECASE)
_WORTH_QUOTING = 3  # content words
_OWN_PRAISE: dict[tuple[Aspect, ...], str] = {
    (Aspect.CONCLUSION,): "concluded",
    (Aspect.ATTRIBUTION,): "cited",
    (Aspect.COUNTERCLAIM,): "raised_other_side",
}


def strength(essay: Situation, steps: Sequence[Annotation] = ()) -> Annotation | None:
    """Return the best thing found, or none: made-up praise teaches nothing.

    Words that one of the `steps` works on are praised only if there are no others.
    """
    if essay.unusable or "repetition" in essay.flags:
        return None
    if essay.mismatches and ("misreads_source" in essay.flags or not essay.details):
        return None
    found = [one for one in _strengths(essay) if essay.is_own(span_of(one))]
    faulted = [span_of(step) for step in steps if step.code != MEET]
    free = (one for one in found if not any(overlap(span_of(one), at) for at in faulted))
    return next(free, found[0] if found else None)


def _strengths(essay: Situation) -> Iterator[Annotation]:
    def praise(code: str, phrase: str, at: Span | None) -> Annotation:
        start, end = at or (None, None)
        words = next((essay.gist(one) for one in essay.details if span_of(one) == at), at)
        return Annotation(STRENGTH, start, end, joined(essay.say(phrase, words)), code)

    def scored_low(trait: Trait, below: float = LOW) -> bool:
        share = essay.share_of(trait)
        return share is not None and share < below

    rebuttals = essay.sure_parts(Part.REBUTTAL)
    if essay.position and essay.sure_parts(Part.COUNTERCLAIM) and not scored_low(Trait.REASONING):
        yield from (praise("answered_other_side", "answered_other_side", at) for at in rebuttals)
    # A detail in the opening sets the scene, and supports nothing yet.
    frame = essay.parts(Part.LEAD, Part.POSITION)
    plain = filter(essay.is_plainly_the_readings, essay.details)
    details = [d for d in plain if not any(overlap(span_of(d), at) for at in frame)]
    details = [one for one in details if not _is_poor_quoting(essay, one)]
    details.sort(key=lambda one: (not reads_well(essay, one), one.code != Use.QUOTATION))
    if essay.position and not scored_low(Trait.EVIDENCE):
        explained = (one for one in details if Tag.UNEXPLAINED not in one.tags)
        yield from (praise("used_evidence", "backed_up", span_of(one)) for one in explained)
    owed = [line for line in essay.marked.requirements if line.met != Met.WAIVED]
    met = [line for line in owed if line.met == Met.YES]
    sound = not (
        essay.mismatches
        or essay.lacks_position
        or in_doubt(essay)
        or any(s.share < LOW for s in essay.scores)
    )
    if len(met) == len(owed) > 1 and sound:
        yield praise("met_requirements", "met_requirements", None)
    if essay.position and not scored_low(Trait.CLAIM, 0.01):
        yield praise("stated_position", "stated_position", essay.position)
    if not scored_low(Trait.EVIDENCE, 0.01):
        for one in (one for one in details if not essay.badly_quoted(span_of(one))):
            phrase = "quoted" if essay.gist(one) != span_of(one) else "used_evidence"
            yield praise("used_evidence", phrase, span_of(one))
    if essay.position and not scored_low(Trait.REASONING, 0.01):
        claims = (at for claim in essay.sure_parts(Part.CLAIM) for at in essay.sentences(claim))
        reasons = (at for at in claims if _A_REASON.search(essay.doc[at]))
        yield from (praise("gave_reason", "gave_reason", at) for at in reasons)
    for line in met:
        # These were weighed above, where more is asked of them than that they be there.
        weighed = {Aspect.POSITION, Aspect.DETAILS, Aspect.EXPLANATION}
        if not _concludes(essay):
            weighed.add(Aspect.CONCLUSION)
        credited = [span_of(one) for one in essay.marked.answers(line.key)]
        if essay.task.has_article and not any(span_of(d) in credited for d in essay.details):
            weighed.add(Aspect.ATTRIBUTION)
        if line.kind is not RequirementKind.COUNT and weighed.isdisjoint(essay.aspects[line.key]):
            phrase = _OWN_PRAISE.get(tuple(essay.aspects[line.key]), "met_requirement")
            text = joined(essay.say(phrase, part=part(line)))
            at = essay.marked.main_span(line.key)
            yield Annotation(STRENGTH, *at, text, "met_requirement", line.key)


def _concludes(essay: Situation) -> bool:
    """Whether there is an answer, and a conclusion that gives a view again."""
    if (
        not essay.paragraphs[2:]
        or essay.lacks_position
        or essay.judges_no_author
        or in_doubt(essay)
    ):
        return False
    ending = (one for at in essay.parts(Part.CONCLUSION) for one in essay.sentences(at))
    return any(essay.takes_a_side(one) and "?" not in essay.doc[one] for one in ending)


def _is_poor_quoting(essay: Situation, detail: Annotation) -> bool:
    """Whether it is a quotation that nothing brings in, or that has little of its source."""
    if detail.code == Use.QUOTATION and detail.source and essay.shared(detail) < _WORTH_QUOTING:
        return True
    at = span_of(detail)
    words = essay.doc[at]
    bare = cues.QUOTE_MARK.match(words.lstrip("( ")) and not credits_a_source(words)
    return bool(bare) or essay.starts_in_a_quotation(at)


def reads_well(essay: Situation, detail: Annotation) -> bool:
    """Whether it can be quoted back: short, with no slip, and no piece of something longer."""
    at = span_of(detail)
    piece = essay.starts_in_a_quotation(at) or essay.doc[at][:1].islower() or essay.badly_quoted(at)
    shown = essay.gist(detail)
    slips = any(overlap(shown, span_of(one)) for one in essay.marked.of(LANGUAGE))
    return not (piece or slips) and len(essay.doc[shown]) <= SENTENCE_CHARACTERS
