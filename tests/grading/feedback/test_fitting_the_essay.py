"""Advice that depends on the essay's own words, and on what the task demands."""

import pytest

from grading.feedback.advice.demands import demands_of
from grading.feedback.composing import Composer
from grading.feedback.content import Edits, Met
from grading.feedback.kinds import Audience
from mlcore.findings import Answer, Element, Evidence, Findings, Part, Use
from mlcore.task import Passage, Requirement, Task
from mlcore.task import RequirementKind as Kind
from tests.grading.feedback.test_advice import ARTICLE, EVIDENCE, codes, scored, told

ARGUE = "Write an essay arguing whether the beavers should stay in the valley."
JUDGE = "Write an essay evaluating how well the author supports keeping the beavers."
OWN_IDEAS = "Visitors love to watch them at dusk, and " + "they spend money here, " * 5 + "too."
END = "So let them stay."


def advice(instructions, opening, *middle, scores=(), asked=None, edits=None):
    """The feedback on an essay whose opening is taken for its position."""
    text, asked = "\n\n".join([opening, *middle, END]), asked or {}
    parts = (
        Element(Part.POSITION, 0, len(opening), 0.9),
        Element(Part.CONCLUSION, len(text) - len(END), len(text), 0.9),
    )
    task = Task(instructions, (ARTICLE,), tuple(map(Requirement, asked)))
    found = Findings(text, (), tuple(asked.values()), elements=parts)
    return Composer(task, text, found).feedback(edits or Edits(), Audience.RELEASED, scores)


@pytest.mark.parametrize(
    ("instructions", "judge", "speaker"),
    [
        (JUDGE, True, ""),
        ("How convincing is the writer’s case?", True, ""),
        ("Explain how the author builds suspense.", False, ""),
        ("Write a letter from Mara's point of view.", False, "Mara"),
        ("Imagine that you are Dr. Okafor. Describe the day.", False, "Okafor"),
        ("Retell it in the voice of Tom Reyes.", False, "Tom"),
        ("Explain Mara’s point of view. Imagine you are Mara’s friend.", False, ""),
    ],
)
def test_a_task_may_ask_to_judge_an_author_or_to_be_someone(instructions, judge, speaker):
    demands = demands_of(instructions)
    assert (demands.judge_the_author, demands.speaker) == (judge, speaker)


def test_an_essay_on_the_subject_is_asked_to_judge_the_author():
    feedback = advice(JUDGE, "I think that keeping the beavers is a good idea.")
    assert feedback.steps[0].text.startswith("Your task is to judge how well the author")
    assert feedback.strength is None
    judged = advice(JUDGE, "The author does not give enough evidence for keeping the beavers.")
    assert judged.strength.code == "stated_position"
    assert not any("to judge" in step.text for step in judged.steps)


def test_a_teacher_who_accepts_the_thesis_is_not_contradicted():
    asked = {"State a thesis.": Answer(True, 0.9, 0, 20, kind=Kind.ELEMENT)}
    feedback = advice(
        JUDGE, "Keep the beavers now.", asked=asked, edits=Edits().judged("1", Met.YES)
    )
    assert "sharpen_position" not in codes(feedback)


@pytest.mark.parametrize(
    ("opening", "asked"),
    [
        ("Mara saw the dams go up. Then Mara told the farmers.", True),
        ("I am Mara and I saw the dams. They call me Mara the beaver girl.", False),
        ("I saw the dams go up. Then I told the farmers.", False),
    ],
)
def test_an_essay_about_its_speaker_is_asked_to_be_them(opening, asked):
    feedback = advice("Write an essay from Mara's point of view.", opening)
    assert ("take_the_role" in codes(feedback)) is asked


@pytest.mark.parametrize(
    ("instructions", "frame"),
    [
        ("Write an essay from Mara's point of view.", "“For example, I…”"),
        (ARGUE, "“For example, the article says…”"),
    ],
)
def test_a_frame_keeps_to_the_voice_that_the_task_sets(instructions, frame):
    feedback = advice(instructions, "I think that the beavers should stay.")
    assert frame in next(one.text for one in feedback.steps if one.code == "add_evidence")


@pytest.mark.parametrize(
    "opening",
    [
        "Today I will be discussing why beavers should stay in the valley.",
        "The author argues that the beavers should stay in the valley.",
        "I think it is a good story.",
        "The author gave good points on why beavers should stay and why they should not.",
        "Should the beavers stay in the valley?",
    ],
)
def test_an_announcement_a_report_or_a_question_is_not_praised_as_a_position(opening):
    assert advice(ARGUE, opening).strength is None


def test_a_step_names_the_paragraph_that_has_no_evidence():
    cited = f"The article says so. {OWN_IDEAS}"
    step = advice(ARGUE, "The beavers should stay.", cited, OWN_IDEAS.replace("Visitors", "Kids"))
    assert "the paragraph that begins “Kids love" in step.steps[0].text


def test_more_details_are_not_asked_for_while_their_count_is_in_doubt():
    asked = {"Use three details.": Answer(False, 0.45, unsure=True, kind=Kind.EVIDENCE)}
    feedback = told(asked, scored(claim=3, evidence=3), evidence=EVIDENCE[:1])
    assert "add_evidence" not in codes(feedback)


def test_details_from_one_source_are_met_with_a_step_for_another():
    text, asked = "Dams cut the floods a lot.", Requirement("Use details from two sources.")
    found = Findings(
        text,
        (Evidence(0, len(text), Passage(0, 0, 27), Use.PARAPHRASE, 0.99),),
        (Answer(False, 0.1, 0, len(text), partly=True, kind=Kind.EVIDENCE),),
    )
    composer = Composer(Task("Explain.", (ARTICLE, "Otters returned."), (asked,)), text, found)
    step = composer.feedback(Edits(), Audience.RELEASED).steps[0]
    assert "a source that you have not used" in step.text


def test_tied_scores_give_a_step_only_where_a_finding_stands_behind_it():
    assert "link_ideas" not in codes(told(scores=scored(cohesion=2, claim=2, vocabulary=2)))
    assert "link_ideas" in codes(told(scores=scored(cohesion=2, claim=3, vocabulary=3)))


@pytest.mark.parametrize(
    ("middle", "said"),
    [
        ((OWN_IDEAS * 5,), "covers a lot"),
        ((OWN_IDEAS * 5, OWN_IDEAS), "Sum up each paragraph"),
        ((OWN_IDEAS * 8, OWN_IDEAS), "covers a lot"),
        ((OWN_IDEAS * 2, "They are fun to watch."), "Sum up each paragraph"),
    ],
)
def test_the_step_on_organisation_says_what_the_paragraphs_need(middle, said):
    scores = scored(claim=3, organisation=2)
    steps = advice(ARGUE, "The beavers should stay.", *middle, scores=scores).steps
    assert said in next(step.text for step in steps if step.code == "organise")


@pytest.mark.parametrize(
    ("following", "asked"), [(OWN_IDEAS.replace(",", ""), True), ("They could help us.", False)]
)
def test_reasons_on_the_next_line_are_not_asked_for(following, asked):
    scores = scored(claim=2, evidence=3)
    steps = advice(ARGUE, "The beavers should stay.", following, scores=scores).steps
    assert any("naming your main reasons" in step.text for step in steps) is asked


def test_a_top_score_holds_back_the_machines_call_to_explain_but_not_the_teachers():
    asked = {
        "Explain how your evidence supports your claim.": Answer(False, 0.1, kind=Kind.EVIDENCE)
    }
    assert "explain_evidence" not in codes(told(asked, scored(evidence=4)))
    judged = told(asked, scored(evidence=4), Edits().judged("1", Met.NO))
    assert "explain_evidence" in codes(judged)


@pytest.mark.parametrize(
    ("trait", "code"), [("vocabulary", "choose_words"), ("cohesion", "link_ideas")]
)
def test_a_step_on_style_points_at_a_sentence_that_needs_it(trait, code):
    opening, vague = "Beavers should stay. They help us all.", "Dams do good things."
    feedback = advice(ARGUE, opening, vague, scores=scored(claim=3, **{trait: 2}))
    assert [feedback.words(step) for step in feedback.steps if step.code == code] == [vague]
