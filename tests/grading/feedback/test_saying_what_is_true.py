"""Feedback puts the argument first, asks for nothing that is there, and quotes cleanly."""

from dataclasses import replace

import pytest

from grading.feedback.annotations import LANGUAGE, NOTE, STEP, STRENGTH, Annotation
from grading.feedback.composing import Composer
from grading.feedback.content import Edits, Feedback, Met
from grading.feedback.kinds import Audience
from grading.feedback.language import commonest_slip
from grading.feedback.plain_text import feedback_text
from mlcore.findings import Answer, Element, Evidence, Findings, Part, Slip, Use
from mlcore.task import Passage, Task
from mlcore.task import RequirementKind as Kind
from mlcore.text import word_count
from tests.grading.feedback.test_advice import (
    ARTICLE,
    COMMENT,
    MISSING,
    PARTS,
    TEXT,
    at,
    codes,
    scored,
    told,
)
from tests.grading.feedback.test_fitting_the_essay import ARGUE, JUDGE, OWN_IDEAS, advice

FOUND = Answer(True, 0.9, 0, 10, kind=Kind.ELEMENT)
COUNTER = {"Address a counterclaim.": replace(MISSING, kind=Kind.ELEMENT)}
NO_THESIS = "Beavers came here last year. They live by the river."


@pytest.mark.parametrize("kind", [STRENGTH, STEP])
def test_words_that_a_remark_quotes_are_not_quoted_again(kind):
    text = 'As the writer tells us, "dams cut floods by a third".'
    remark = Annotation(kind, 0, len(text), "Look at “dams cut floods by a third”.")
    assert feedback_text(Feedback(text, annotations=(remark,))).count("dams cut") == 1


def test_a_notes_quotation_is_cut_at_the_end_of_a_word():
    text = "Beavers " + "gnawing " * 40
    said = feedback_text(Feedback(text, annotations=(Annotation(NOTE, 0, len(text), "Why?"),)))
    assert said.endswith(" gnawing…”)")


@pytest.mark.parametrize(
    ("opening", "score", "doubted"),
    [
        (NO_THESIS, 2, True),
        (NO_THESIS, 3, False),
        ("Beavers came here last year. Will they be welcome?", 2, True),
        ("They are here. Beavers give the valley ponds, frogs, and dry homes.", 2, False),
    ],
)
def test_a_doubtful_thesis_comes_before_the_other_side(opening, score, doubted):
    asked = {"State a thesis.": FOUND} | COUNTER
    feedback = advice(ARGUE, opening, OWN_IDEAS, scores=scored(claim=score), asked=asked)
    assert (codes(feedback)[0] == "sharpen_position") is doubted
    assert ("needs to stand out" in feedback.comment_on("claim")) is doubted


def test_a_thesis_that_the_teacher_accepts_is_not_doubted():
    asked, edits = {"State a thesis.": FOUND} | COUNTER, Edits().judged("1", Met.YES)
    feedback = advice(ARGUE, NO_THESIS, scores=scored(claim=2), asked=asked, edits=edits)
    assert codes(feedback)[0] == "meet_requirement"


def test_a_late_verdict_on_the_author_is_asked_for_in_the_opening():
    feedback = advice(JUDGE, NO_THESIS, "The author argues it well.", scores=scored(claim=3))
    assert "Give that verdict in your opening" in feedback.steps[0].text


@pytest.mark.parametrize(
    ("short_by", "first"),
    [
        (1, ["organise"]),
        (8, ["organise", "meet_requirement"]),
        (60, ["meet_requirement", "organise"]),
    ],
)
def test_length_matters_as_much_as_it_is_missed_by(short_by, first):
    words = word_count(TEXT)
    answer = Answer(False, 0.0, kind=Kind.COUNT, note=f"{words} words")
    asked = {f"Write at least {words + short_by} words.": answer}
    assert codes(told(asked, scored(claim=3, organisation=2))) == first


def test_a_counterclaim_is_asked_for_in_words_that_hold_if_a_faint_one_is_there():
    faint = (*PARTS, Element(Part.COUNTERCLAIM, *at(COMMENT), 0.3))
    assert "a short paragraph of its own" in told(COUNTER, elements=faint).steps[0].text


def test_a_top_score_does_not_praise_what_a_step_asks_for():
    asked = {"Use three details.": replace(MISSING, kind=Kind.EVIDENCE)}
    feedback = told(asked, scored(evidence=4), evidence=())
    assert "add_evidence" in codes(feedback)
    assert feedback.comment_on("evidence") == "You reached the top level here."


@pytest.mark.parametrize(("lead_in", "praised"), [("The article says ", True), ("", False)])
def test_a_dropped_in_quotation_is_not_praised(lead_in, praised):
    text = f"{lead_in}“Dams cut floods by a third.”"
    found = Findings(text, (Evidence(0, len(text), Passage(0, 0, 27), Use.QUOTATION, 0.99),))
    feedback = Composer(Task(ARGUE, (ARTICLE,)), text, found).feedback(Edits(), Audience.RELEASED)
    assert ("Dams cut floods" in feedback.strength.text) is praised


@pytest.mark.parametrize(("correction", "stepped"), [("on", True), ("", False)])
def test_doubts_with_no_correction_make_no_step_on_grammar(correction, stepped):
    marks = [
        Annotation(LANGUAGE, n, n + 2, "Check this.", Slip.GRAMMAR, quote=correction)
        for n in (0, 3, 6)
    ]
    assert bool(commonest_slip(marks, "in in in")) is stepped
