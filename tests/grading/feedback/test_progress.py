from grading.feedback.annotations import EVIDENCE, Annotation, Tag
from grading.feedback.content import Checked, Feedback, Level, Met
from grading.feedback.progress import Trend, progress
from mlcore.task import Passage, Task

TASK = Task("Discuss.", ("One. Two.", "Three. Four."))
DETAILS = tuple(
    Annotation(EVIDENCE, 0, 4, source=Passage(article, start, start + 4))
    for article in (0, 1)
    for start in (0, 5)
)
MISREAD = (Annotation(EVIDENCE, 0, 4, source=Passage(0, 0, 4), tags=(Tag.MISMATCH,)),)


def draft(evidence=(), verdicts=(), score=None):
    lines = tuple(Checked(n, str(n), f"Part {n}.", met) for n, met in enumerate(verdicts, 1))
    return Feedback("Text", evidence, lines, (Level("k", "Claim", score, 1, 4),) if score else ())


def said(before, after):
    found = progress(TASK, before, after)
    return {trend: [f"{one.subject}: {one}" for one in found[trend]] for trend in found}


def test_details_are_counted_with_their_sources_and_misread_ones_apart():
    assert said(draft(MISREAD), draft(DETAILS)) == {
        Trend.BETTER: [
            "From the reading: 4 details from 2 sources; last time none",
            "Facts that do not match the reading: none; last time 1",
        ]
    }


def test_what_did_not_get_better_is_said_too_and_what_was_not_checked_is_not():
    before = draft(verdicts=(Met.NO, Met.YES, Met.YES, Met.UNREAD), score=2)
    after = draft(verdicts=(Met.NO, Met.PARTLY, Met.YES, Met.YES), score=3)
    assert said(before, after) == {
        Trend.BETTER: ["Claim: 3 out of 4; last time 2 out of 4"],
        Trend.SAME: ["Part 1: not yet, as last time", "From the reading: none, as last time"],
        Trend.WORSE: ["Part 2: partly done; last time done"],
    }
