"""The one strength. Nothing copied, misread, off topic or scored low is praised."""

from collections.abc import Iterator, Sequence

from grading.feedback.advice.missing_parts import MEET, part
from grading.feedback.advice.quoting import overlap
from grading.feedback.advice.situation import Situation, span_of
from grading.feedback.advice.wording import joined
from grading.feedback.annotations import STRENGTH, Annotation, sure
from grading.feedback.content import Met
from mlcore.findings import Part
from mlcore.task import RequirementKind, Trait
from mlcore.text import Span


def strength(essay: Situation, steps: Sequence[Annotation] = ()) -> Annotation | None:
    """Return the best thing found, or none: made-up praise teaches nothing.

    Words that one of the `steps` finds fault with are praised only if there are no others.
    """
    if essay.unusable or essay.much_copied or "repetition" in essay.flags:
        return None
    if essay.mismatches and ("misreads_source" in essay.flags or not essay.details):
        return None
    found = [one for one in _strengths(essay, steps) if essay.is_own(span_of(one))]
    faulted = [span_of(step) for step in steps if step.code != MEET]
    free = (one for one in found if not any(overlap(span_of(one), at) for at in faulted))
    return next(free, found[0] if found else None)


def _strengths(essay: Situation, steps: Sequence[Annotation]) -> Iterator[Annotation]:
    """Yield them best first. Words that read badly, or that a step quotes, are only pointed at."""

    def praise(code: str, phrase: str, at: Span | None, words: Span | None = None) -> Annotation:
        start, end = at or (None, None)
        quotation = essay.say("quoting", words) if words else "."
        return Annotation(STRENGTH, start, end, joined(essay.say(phrase) + quotation), code)

    def tidy(at: Span) -> Span | None:
        return (
            at if essay.quoting.reads_well(at, slips=1) and at not in map(span_of, steps) else None
        )

    position = essay.position
    weighed = essay.has_a_point and essay.sure_parts(Part.COUNTERCLAIM)
    if weighed and not essay.is_low(Trait.REASONING):
        for at in essay.sure_parts(Part.REBUTTAL):
            yield praise("answered_other_side", "answered_other_side", at, tidy(at))
    for one in essay.backing:
        yield praise("used_evidence", "backed_up", span_of(one), essay.gist(one))
    if position and essay.share_of(Trait.CLAIM) != 0:
        yield praise("stated_position", "stated_position", position, tidy(position))
    if essay.share_of(Trait.EVIDENCE) != 0:
        for one in essay.best_details:
            yield praise("used_evidence", "used_evidence", span_of(one), essay.gist(one))
    for line in essay.marked.requirements:
        # The parts of an argument were weighed above, where more is asked than that they be there.
        if line.met == Met.YES and line.kind is RequirementKind.CONTENT:
            text = joined(essay.say("met_requirement", part=part(line)))
            main = essay.marked.main_span(line.key)
            yield Annotation(STRENGTH, *main, text, "met_requirement", line.key)
    borrowed = [span_of(one) for one in sure(essay.marked.evidence)]
    for claim in essay.sure_parts(Part.CLAIM):
        at = next(iter(essay.sentences(claim)), claim)
        own = not any(overlap(at, one) for one in borrowed)
        if own and essay.is_a_view(at) and essay.quoting.reads_well(at):
            yield praise("gave_reason", "own_point", at, at)
    if essay.plain_details and not essay.mismatches:
        yield praise("used_evidence", "found_details", None)
