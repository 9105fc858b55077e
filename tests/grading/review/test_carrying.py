import pytest

from grading.feedback.content import Edits, Met
from grading.portal.drafts import draft_of
from grading.review import services
from grading.review.state import marking_of
from tests.making import ESSAY, confirm, make_assessed

LAST = "That matters to everyone."
AT_LAST = ESSAY.index(LAST), len(ESSAY)


@pytest.fixture
def judge(assignment, submission, teacher):
    """The teacher rules on the requirement that the machine found missing."""

    def judge(met, spans=(AT_LAST,)):
        edits = Edits().judged(assignment.version.requirement_list[1].key, met, spans)
        services.save_edits(submission=submission, by=teacher, edits=edits)

    return judge


def redraft(submission, text):
    return make_assessed(submission.assignment, submission.student, text, by_student=True)


def second(feedback):
    line = feedback.requirements[1]
    return line.met, [feedback.words(answer) for answer in feedback.answers(line.key)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ESSAY.replace("should", "shuld"), (Met.YES, [LAST])),
        (f"{LAST} {ESSAY.removesuffix(LAST)}More.", (Met.YES, [LAST])),
        (ESSAY.replace("everyone", "nobody"), (Met.NO, [])),
    ],
    ids=["a letter elsewhere", "moved", "rewritten"],
)
def test_a_verdict_holds_while_its_words_do(judge, submission, teacher, text, expected):
    judge(Met.YES)
    confirm(submission)
    services.release(submission=submission, by=teacher)
    draft = redraft(submission, text)
    assert second(marking_of(draft).feedback()) == second(draft_of(draft).feedback) == expected


def test_a_student_is_not_shown_a_verdict_that_was_never_released(judge, submission):
    judge(Met.YES)
    draft = redraft(submission, f"{ESSAY} More.")
    assert second(marking_of(draft).feedback()) == (Met.YES, [LAST])
    assert second(draft_of(draft).feedback) == (Met.NO, [])


def test_a_verdict_with_no_place_lapses_when_more_is_written(judge, submission):
    judge(Met.NO, ())
    assert marking_of(redraft(submission, ESSAY.replace("dams", "dam"))).edits.verdicts
    assert not marking_of(redraft(submission, f"{ESSAY} Some say they harm farms.")).edits.verdicts
