"""The one strength. Nothing copied, misread, off topic or scored low is praised."""

from collections.abc import Iterator, Sequence

from grading.feedback.advice.criteria import LOW
from grading.feedback.advice.missing_parts import part
from grading.feedback.advice.situation import Situation, overlap, span_of
from grading.feedback.advice.wording import joined
from grading.feedback.annotations import STRENGTH, Annotation, Tag
from grading.feedback.content import Met
from mlcore.findings import Part
from mlcore.requirements.classifier import Aspect
from mlcore.task import RequirementKind, Trait
from mlcore.text import Span

_IN_COMMON = 3  # content words, without which a detail may not be the article's at all
_OWN_PRAISE: dict[tuple[Aspect, ...], str] = {
    (Aspect.CONCLUSION,): "concluded",
    (Aspect.ATTRIBUTION,): "cited",
}


def strength(essay: Situation, steps: Sequence[Annotation] = ()) -> Annotation | None:
    """Return the best thing found, or none: made-up praise teaches nothing.

    Words that one of the `steps` asks to change are praised only if there are no others.
    """
    if essay.unusable or "repetition" in essay.flags:
        return None
    if essay.mismatches and ("misreads_source" in essay.flags or not essay.details):
        return None
    found = [one for one in _strengths(essay) if essay.is_own(span_of(one))]
    faulted = [span_of(step) for step in steps if step.code != "stretch"]
    free = (one for one in found if not any(overlap(span_of(one), at) for at in faulted))
    return next(free, found[0] if found else None)


def _strengths(essay: Situation) -> Iterator[Annotation]:
    def praise(code: str, phrase: str, at: Span | None) -> Annotation:
        start, end = at or (None, None)
        return Annotation(STRENGTH, start, end, joined(essay.say(phrase, at)), code)

    def scored_low(trait: Trait, below: float = LOW) -> bool:
        share = essay.share_of(trait)
        return share is not None and share < below

    rebuttals = essay.sure_parts(Part.REBUTTAL)
    if essay.position and essay.sure_parts(Part.COUNTERCLAIM) and not scored_low(Trait.REASONING):
        yield from (praise("answered_other_side", "answered_other_side", at) for at in rebuttals)
    # A detail in the opening sets the scene, and supports nothing yet.
    frame = essay.parts(Part.LEAD, Part.POSITION)
    plain = (one for one in essay.details if not one.source or essay.shared(one) >= _IN_COMMON)
    details = [d for d in plain if not any(overlap(span_of(d), at) for at in frame)]
    if essay.position and not scored_low(Trait.EVIDENCE):
        explained = (one for one in details if Tag.UNEXPLAINED not in one.tags)
        yield from (praise("used_evidence", "backed_up", span_of(one)) for one in explained)
    owed = [line for line in essay.marked.requirements if line.met != Met.WAIVED]
    met = [line for line in owed if line.met == Met.YES]
    sound = not (
        essay.mismatches or essay.lacks_position or any(s.share < LOW for s in essay.scores)
    )
    if len(met) == len(owed) > 1 and sound:
        yield praise("met_requirements", "met_requirements", None)
    if essay.position and not scored_low(Trait.CLAIM, 0.01):
        yield praise("stated_position", "stated_position", essay.position)
    if not scored_low(Trait.EVIDENCE, 0.01):
        yield from (praise("used_evidence", "used_evidence", span_of(one)) for one in details)
    for line in met:
        # These were weighed above, where more is asked of them than that they be there.
        weighed = {Aspect.POSITION, Aspect.DETAILS, Aspect.EXPLANATION}
        if not essay.paragraphs[2:]:
            weighed.add(Aspect.CONCLUSION)
        if line.kind is not RequirementKind.COUNT and weighed.isdisjoint(essay.aspects[line.key]):
            phrase = _OWN_PRAISE.get(tuple(essay.aspects[line.key]), "met_requirement")
            text = joined(essay.say(phrase, part=part(line)))
            at = essay.marked.main_span(line.key)
            yield Annotation(STRENGTH, *at, text, "met_requirement", line.key)
