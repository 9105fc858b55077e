"""Steps for an essay with fewer or more words than a requirement allows."""

from grading.feedback.advice.remedies import step
from grading.feedback.advice.situation import Situation
from grading.feedback.annotations import Annotation
from grading.feedback.content import Checked
from mlcore.requirements.counts import limits
from mlcore.task import RequirementKind
from mlcore.text import word_count

FAR_TOO_SHORT = 0.7  # of the fewest words allowed


def share_of_limit(essay: Situation, line: Checked) -> float:
    """Return the essay's words as a share of the limit that they miss, or 1 if they miss none."""
    counted = line.kind is RequirementKind.COUNT and line.note
    match limits(line.text) if counted else []:
        case [limit] if limit.unit == "word" and not limit.place:
            words = word_count(essay.doc.text)
            return words / (min(max(words, limit.fewest), limit.most) or 1)
    return 1


def change_length(essay: Situation, line: Checked, code: str) -> Annotation:
    """Point at the shortest of the middle paragraphs, or the longest."""
    short = share_of_limit(essay, line) < 1
    middle = [one for one in essay.middle if essay.sentences(one)[1:]]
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
