"""Steps for an essay with fewer or more words than a requirement allows."""

from dataclasses import replace

from grading.feedback.advice.remedies import pointing, step, unsupported_point
from grading.feedback.advice.situation import Situation
from grading.feedback.advice.wording import joined
from grading.feedback.annotations import Annotation
from grading.feedback.content import Checked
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
    """Name no paragraph to cut, since the longest is often the best."""
    count = essay.say("you_have", count=line.note)
    if share_of_limit(essay, line) > 1:
        return step(code, None, count, essay.say("shorten"))
    full = [one for one in essay.middle if essay.sentences(one)[1:]]
    shortest = min(full, key=lambda one: one.end - one.start) if full[1:] else None
    # The step on evidence may point at the same paragraph.
    openings = (at for at in essay.sentences(shortest)[:1] if at != unsupported_point(essay))
    found = pointing(essay, code, "lengthen", next(openings, None), "room_to_grow")
    return replace(found, text=joined(count, found.text))
