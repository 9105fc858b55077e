"""Feedback leaves out what is weakly founded, said twice, or would read badly."""

from dataclasses import replace

import pytest

from grading.feedback.composing import Composer
from grading.feedback.content import Edits
from grading.feedback.kinds import Audience
from mlcore.findings import Answer, Element, Evidence, Findings, LanguageMark, Part, Slip, Use
from mlcore.task import Passage, Task
from mlcore.task import RequirementKind as Kind
from tests.grading.feedback.test_advice import (
    ARTICLE,
    EVIDENCE,
    FLOODS,
    FROGS,
    MISSING,
    PARTS,
    POSITION,
    WRONG,
    at,
    codes,
    flagged,
    scored,
    told,
)
from tests.grading.feedback.test_fitting_the_essay import ARGUE, JUDGE, OWN_IDEAS, advice
from tests.grading.feedback.test_saying_what_is_true import COUNTER

CITE = {"Cite your sources.": replace(MISSING, kind=Kind.CITATION)}


def misspelt(*words):
    return tuple(LanguageMark(*at(one), Slip.SPELLING, "Check this.", "x") for one in words)


def test_a_good_score_with_no_finding_brings_no_advice():
    feedback = told(COUNTER, scored(claim=4, evidence=4, organisation=3))
    assert codes(feedback) == ["meet_requirement", "stretch"]
    assert feedback.comment_on("organisation") == (
        "Your essay has an opening, a body and a conclusion."
    )


def test_a_comment_does_not_repeat_a_step():
    stepped = told(scores=scored(claim=2, evidence=3))
    assert "main reasons" in stepped.steps[0].text
    assert "main reasons" not in stepped.comment_on("claim")
    assert "main reasons" in told(scores=scored(claim=3, reasoning=1)).comment_on("claim")


@pytest.mark.parametrize(("score", "stepped"), [(3, False), (1, True)])
def test_spelling_is_named_in_a_step_or_in_a_comment(score, stepped):
    slips = misspelt("homes", "water", "valley")
    feedback = told(scores=scored(claim=3, conventions=score), language=slips)
    assert ("fix_language" in codes(feedback)) is stepped
    assert ("“homes”" in feedback.comment_on("conventions")) is not stepped


def test_a_comment_names_the_words_that_link_the_paragraphs():
    middle = f"First of all, {OWN_IDEAS}", f"Another reason is this. {OWN_IDEAS}"
    feedback = advice(ARGUE, "The beavers should stay.", *middle, scores=scored(organisation=3))
    assert "“First of all” and “Another reason”" in feedback.comment_on("organisation")


def test_a_step_asks_for_one_part_of_an_argument():
    asked = {"End with a conclusion.": replace(MISSING, kind=Kind.ELEMENT)} | COUNTER
    [step] = told(asked, elements=PARTS[:1]).steps
    assert step.text.count("Try") == 1


def test_a_copied_essay_is_not_asked_to_polish_what_it_must_rewrite():
    assert codes(told({"Say who pays.": MISSING}, flags=flagged("copied_source"))) == [
        "use_own_words"
    ]


def test_thin_evidence_comes_before_the_other_side_and_in_place_of_citing():
    doubt = {"Use three details.": Answer(False, 0.45, unsure=True, kind=Kind.EVIDENCE)}
    feedback = told(COUNTER | CITE | doubt, scored(claim=2, evidence=2), evidence=())
    assert codes(feedback)[:2] == ["add_evidence", "meet_requirement"]
    assert "cite_source" not in codes(feedback)


def test_a_lone_mismatch_that_is_loose_and_vague_is_left_to_the_teacher():
    doubtful = replace(WRONG, confidence=0.6, specific=False)
    assert "check_facts" not in codes(told(evidence=(doubtful, *EVIDENCE[1:])))
    assert codes(told(evidence=(replace(doubtful, specific=True),)))[0] == "check_facts"


def test_words_with_slips_are_not_quoted_as_praise():
    assert told(language=misspelt("smaller")).strength.span == at(FROGS)
    praise = told(evidence=(), language=misspelt("think", "beavers")).strength
    assert (praise.span, "“" in praise.text) == (at(POSITION), False)


@pytest.mark.parametrize("evidence", [EVIDENCE, ()])
def test_a_sentence_is_quoted_once(evidence):
    feedback = told(COUNTER | CITE, scored(claim=2, evidence=3), evidence=evidence)
    said = " ".join(one.text for one in feedback.annotations)
    assert said.count(POSITION[:-1]) == 1
    assert said.count(FLOODS[:-1]) <= 1


def test_a_quoted_title_is_not_praised():
    text = "I read the article “Dams and What They Do for Our Valley” last week."
    found = Findings(text, (Evidence(0, len(text), Passage(0, 0, 27), Use.QUOTATION, 0.99),))
    feedback = Composer(Task(ARGUE, (ARTICLE,)), text, found).feedback(Edits(), Audience.RELEASED)
    assert not any("Dams and What" in one.text for one in feedback.annotations)


def test_a_long_thesis_is_not_asked_for_reasons():
    thesis = (
        "The beavers should stay in the valley for the sake of the families who live beside the "
        "river and of the many wild creatures that need their ponds."
    )
    feedback = advice(ARGUE, thesis, OWN_IDEAS, scores=scored(claim=2, evidence=3))
    assert "sharpen_position" not in codes(feedback)


def test_a_verdict_on_the_author_may_be_any_strong_adverb():
    feedback = advice(JUDGE, "The author supports keeping the beavers very ably.")
    assert feedback.strength.code == "stated_position"


def test_a_strong_score_vouches_for_a_faint_position():
    faint = (Element(Part.POSITION, *at(POSITION), 0.3), PARTS[1])
    assert told(scores=scored(claim=3), elements=faint).strength.text.startswith("You backed up")
