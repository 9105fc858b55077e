"""Steps for an essay with fewer or more words than a requirement allows."""

from grading.feedback.advice.remedies import step
from grading.feedback.advice.situation import Situation, overlap
from grading.feedback.annotations import Annotation
from grading.feedback.content import Checked
from mlcore.findings import Part
from mlcore.requirements.counts import limits
from mlcore.task import RequirementKind
from mlcore.text import word_count

# Shares of the limit that is missed
_FAR_TOO_SHORT, _FAR_TOO_LONG = 0.7, 1.5
_NEAR_ENOUGH = 0.05


def share_of_limit(essay: Situation, line: Checked) -> float:
    """Return the essay's words as a share of the limit that they miss, or 1 if they miss none."""
    counted = line.kind is RequirementKind.COUNT and line.note
    match limits(line.text) if counted else []:
        case [limit] if limit.unit == "word" and not limit.place:
            words = word_count(essay.doc.text)
            return words / (min(max(words, limit.fewest), limit.most) or 1)
    return 1


def is_near_enough(essay: Situation, line: Checked) -> bool:
    """Whether a limit is missed by so few words that the checklist says enough."""
    return 0 < abs(share_of_limit(essay, line) - 1) <= _NEAR_ENOUGH


def is_a_little_off(essay: Situation, line: Checked) -> bool:
    share = share_of_limit(essay, line)
    return share != 1 and _FAR_TOO_SHORT <= share <= _FAR_TOO_LONG


def change_length(essay: Situation, line: Checked, code: str) -> Annotation:
    """Point at the shortest middle paragraph or the longest, but not a thesis or counterclaim."""
    short = share_of_limit(essay, line) < 1
    kept = essay.parts(Part.POSITION, Part.COUNTERCLAIM)
    middle = [one for one in essay.middle if essay.sentences(one)[1:]]
    middle = [one for one in middle if not any(overlap(one, at) for at in kept)]
    middle = [one for one in middle if not essay.doc[one][:1].islower()] or middle
    middle.sort(key=lambda span: span.end - span.start, reverse=not short)
    at = essay.sentences(middle[0])[0] if middle else None
    return step(
        code,
        at,
        essay.say("you_have", count=line.note),
        essay.say("lengthen" if short else "shorten"),
        essay.say("paragraph_starting", at) if at else "",
    )
