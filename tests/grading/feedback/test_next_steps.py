from dataclasses import replace

import pytest

from grading.feedback.annotations import ANSWER, EVIDENCE, Annotation, Tag
from grading.feedback.content import Checked, Feedback, Met
from grading.feedback.next_steps import next_steps, strength
from mlcore.findings import Use
from mlcore.task import Passage, Task

TASK = Task("Discuss.", ("Dams cut floods. Frogs breed there. Farmers lost fields.",))
POINTS = [Passage(0, 0, 16), Passage(0, 17, 35), Passage(0, 36, 56)]
TEXT = "Floods fell. Animals came. Farmers lost fields."
GOOD = [
    Annotation(EVIDENCE, *s, source=p)
    for s, p in zip([(0, 12), (13, 26), (27, 47)], POINTS, strict=True)
]
WEAK = [
    replace(GOOD[0], code=Use.COPIED),
    replace(GOOD[1], tags=(Tag.UNEXPLAINED,)),
    replace(GOOD[2], tags=(Tag.VAGUE,)),
]


def line(met, text="Give a reason.", key="key", **fields):
    return Checked(1, key, text, met, **fields)


def marked(requirements, evidence, text=TEXT):
    """The requirement whose key is "located" is answered by the first sentence."""
    return Feedback(text, (Annotation(ANSWER, 0, 12, about="located"), *evidence), requirements)


def said(requirements=(), evidence=GOOD, points=POINTS, text=TEXT):
    return [step.text for step in next_steps(TASK, marked(requirements, evidence, text), points)]


def test_an_essay_with_nothing_wrong_gets_no_steps():
    assert said([line(Met.YES), line(Met.WAIVED), line(Met.UNREAD)]) == []


def test_steps_on_evidence_come_in_order_and_point_at_their_sentence():
    assert said(evidence=WEAK) == [
        "Be more specific in “Farmers lost fields”. Add a fact, a name or a number.",
        "I couldn’t find where you explain “Animals came”. Add a sentence to say what it shows.",
        "“Floods fell” is very close to the article. Use your own words, or add quotation marks.",
    ]
    steps = next_steps(TASK, marked((), WEAK), POINTS)
    assert [(step.start, step.end) for step in steps] == [(27, 47), (13, 26), (0, 12)]
    assert [step.code for step in steps] == ["be_specific", "explain_evidence", "use_own_words"]


def test_what_is_missing_comes_first_and_there_are_at_most_three():
    first, second, third = said([line(Met.NO, confidence=0.1)], WEAK[1:])
    assert first == "I couldn’t find this part: “Give a reason”. Add a sentence or two for it."
    assert second.startswith("I found two details")
    assert third.startswith("Be more specific")


@pytest.mark.parametrize(
    ("checked", "wording"),
    [
        (line(Met.NO), "This part is missing: “Give a reason”. Add"),
        (line(Met.NO, "Why did it flood?"), "This part is missing: “Why did it flood?” Add"),
        (line(Met.PARTLY), "You made a start on this part: “Give a reason”. Say more"),
        (
            line(Met.UNSURE, key="located"),
            "Does “Floods fell” answer this part: “Give a reason”?",
        ),
        (line(Met.UNSURE), "Does your writing answer"),
    ],
)
def test_the_wording_follows_who_found_what(checked, wording):
    assert said([checked])[0].startswith(wording)


def test_two_uses_of_one_detail_count_once_and_a_missed_point_is_offered():
    assert said(evidence=[GOOD[0], replace(GOOD[1], source=POINTS[0])]) == [
        "I found one detail from the article. Add another that supports your point. "
        "You could read the part that starts “Frogs breed there”."
    ]


def test_no_evidence_is_asked_for_when_none_was_looked_for():
    assert said(evidence=[], points=None) == []


@pytest.mark.parametrize(
    ("text", "quoted"),
    [("x" * 200, "x" * 70 + "…"), ("He said\n“go” {now}.", "He said ‘go’ {now}")],
)
def test_any_sentence_can_be_quoted(text, quoted):
    vague = [Annotation(EVIDENCE, 0, len(text), tags=(Tag.VAGUE,))]
    assert f"“{quoted}”." in said(evidence=vague, points=None, text=text)[0]


def test_the_strength_is_the_best_thing_found():
    met = line(Met.YES, key="located")
    assert strength(marked([met], GOOD)).text.startswith("You backed up your point")
    assert strength(marked([met, met, line(Met.WAIVED)], WEAK)).text.startswith(
        "You answered every"
    )
    assert strength(marked([], WEAK)) == Annotation(
        "strength", 13, 26, "You used a detail from the article: “Animals came”.", "used_evidence"
    )
    praise = strength(marked([met, line(Met.NO)], []))
    assert (praise.text, praise.span) == ("You answered this part: “Give a reason”.", (0, 12))


def test_nothing_is_praised_that_was_not_found():
    assert strength(marked([line(Met.UNSURE)], [WEAK[0], WEAK[2]])) is None
