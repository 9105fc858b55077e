from dataclasses import replace
from string import Formatter

import pytest

from grading.feedback.advice.situation import Scored
from grading.feedback.advice.wording import Voice, phrases, quoted
from grading.feedback.annotations import STEP, Annotation
from grading.feedback.composing import Composer
from grading.feedback.content import Edits, Met
from grading.feedback.kinds import Audience
from mlcore.findings import Answer, Element, Evidence, Findings, Flag, Part, Use
from mlcore.task import Passage, Requirement, Scale, Task, Trait
from mlcore.task import RequirementKind as Kind

ARTICLE = "Dams cut floods by a third.\n\nFrogs breed in the ponds.\n\nFarmers lost two fields."
POINTS = [Passage(0, 0, 27), Passage(0, 29, 54), Passage(0, 56, 80)]
POSITION = "I think that the beavers should stay."
FLOODS = "Their dams made floods a third smaller."
COMMENT = "That keeps our homes dry."
FROGS = "The article says frogs breed in the ponds."
FIELDS = "Only two fields went under water."
END = "So the valley should keep its beavers."
TEXT = f"{POSITION}\n\n{FLOODS} {COMMENT}\n\n{FROGS} {FIELDS}\n\n{END}"


def at(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


EVIDENCE = tuple(
    Evidence(*at(words), point, Use.PARAPHRASE, 0.99)
    for words, point in zip([FLOODS, FROGS, FIELDS], POINTS, strict=True)
)
PARTS = (Element(Part.POSITION, *at(POSITION), 0.9), Element(Part.CONCLUSION, *at(END), 0.9))
WRONG = replace(EVIDENCE[0], mismatch=True, mismatch_reason="The article says the opposite.")
MISSING = Answer(False, 0.05)


def told(asked=None, scores=(), edits=None, audience=Audience.RELEASED, options=None, **found):
    """The feedback on a sound essay, unless `found` replaces some of its findings."""
    asked = asked or {}
    task = Task("Write an essay arguing your view.", (ARTICLE,), tuple(map(Requirement, asked)))
    sound = Findings(TEXT, EVIDENCE, tuple(asked.values()), elements=PARTS)
    composer = Composer(task, TEXT, replace(sound, **found), POINTS, **options or {})
    return composer.feedback(edits or Edits(), audience, scores)


def scored(**scores):
    levels = [(n, f"Level {n}.") for n in range(1, 5)]
    return [
        Scored(name, name, Scale(1, 4), Trait(name) if name in set(Trait) else None, levels, score)
        for name, score in scores.items()
    ]


def flagged(*codes):
    return tuple(Flag(code, "For the teacher.") for code in codes)


def codes(feedback):
    return [step.code for step in feedback.steps]


def test_the_worst_problem_comes_first():
    faults = {
        "stay_on_topic": {"flags": flagged("off_topic", "copied_source")},
        "use_own_words": {"flags": flagged("copied_source")},
        "check_facts": {"evidence": (WRONG, *EVIDENCE[1:])},
        "state_position": {"elements": PARTS[1:]},
        "meet_requirement": {"asked": {"Say who pays.": MISSING}},
        "organise": {"scores": scored(claim=3, organisation=2)},
    }
    for number, code in enumerate(faults):
        rest = reversed(list(faults.values())[number:])
        assert codes(told(**{k: v for fault in rest for k, v in fault.items()}))[0] == code


def test_a_missing_position_is_one_step_even_where_a_requirement_asks_for_it():
    thesis = replace(MISSING, kind=Kind.ELEMENT, note="I found no position")
    feedback = told({"State a clear thesis.": thesis}, elements=PARTS[1:])
    assert [(step.code, step.about) for step in feedback.steps] == [("state_position", "1")]


def test_missing_parts_share_one_step_which_names_them():
    feedback = told({"Say who pays.": MISSING, "Why did it flood?": MISSING})
    assert codes(feedback) == ["meet_requirement"]
    assert feedback.steps[0].text.startswith("I couldn’t find this part: “Say who pays”.")
    assert feedback.steps[0].text.endswith("“Why did it flood?”")


def test_a_step_points_at_the_words_and_names_the_paragraph_to_reread():
    step = told(evidence=(WRONG, *EVIDENCE[1:])).steps[0]
    assert step.span == at(FLOODS)
    assert step.text.startswith(f"Check {quoted(FLOODS)} against paragraph 1 of the reading.")
    step = told(evidence=EVIDENCE[:1]).steps[0]
    assert step.text.endswith("in paragraph 2, where it says “Frogs breed in the ponds”.")


def test_steps_follow_the_lowest_score_and_show_the_next_level():
    assert codes(told(scores=scored(claim=2, reasoning=3)))[0] == "sharpen_position"
    assert codes(told(scores=scored(claim=3, reasoning=2)))[0] == "explain_evidence"
    assert "To reach 3, the rubric asks for this: “Level 3”." in (
        told(scores=scored(claim=3, flair=2)).steps[0].text
    )


@pytest.mark.parametrize("scores", [(), scored(claim=4, evidence=4), scored(claim=4, evidence=3)])
def test_a_strong_essay_is_stretched(scores):
    last = told(scores=scores).steps[-1]
    assert (last.code, last.span) == ("stretch", at(POSITION))


def test_no_explanation_is_asked_for_where_the_next_sentence_may_be_one():
    def bare(number):
        return tuple(replace(one, explained=n != number) for n, one in enumerate(EVIDENCE))

    assert "explain_evidence" not in codes(told(evidence=bare(0)))
    step = told(evidence=bare(2)).steps[0]
    assert (step.code, step.span) == ("explain_evidence", at(FIELDS))


@pytest.mark.parametrize("flag", ["off_topic", "copied_source", "copied_prompt", "shuffled"])
def test_a_flagged_essay_is_told_what_to_do_and_is_not_praised(flag):
    feedback = told(flags=flagged(flag), scores=scored(claim=2, evidence=3))
    assert feedback.steps
    assert feedback.strength is None
    assert feedback.comment_on("claim").startswith("I need to hear more of your own answer")
    assert not any("flag" in one.text or "teacher" in one.text for one in feedback.annotations)


def test_an_essay_that_names_the_subject_is_not_told_that_it_is_off_topic():
    found = Findings(TEXT, flags=flagged("off_topic"))
    for instructions, told_so in (("Do dams stop floods?", False), ("Do dams pay?", True)):
        composer = Composer(Task(instructions, (ARTICLE,)), TEXT, found)
        assert ("stay_on_topic" in codes(composer.feedback(Edits(), Audience.STUDENT))) == told_so


def test_removing_a_flags_step_overrules_the_flag():
    edits = Edits().with_own(STEP, [Annotation(STEP, code="stay_on_topic")])
    assert told(flags=flagged("off_topic"), edits=edits) == told()


def test_only_what_is_true_is_praised():
    assert (
        told().strength.text
        == f"You backed up your point with a detail from the reading: {quoted(FLOODS)}."
    )
    assert told(elements=PARTS[1:]).strength.text.startswith("You picked out")
    assert told(scores=scored(evidence=1)).strength.code == "stated_position"
    assert told(evidence=(WRONG, *EVIDENCE[1:])).strength.span == at(FROGS)
    assert told(evidence=(WRONG, *EVIDENCE[1:]), flags=flagged("misreads_source")).strength is None
    doubtful = tuple(replace(one, confidence=0.6) for one in EVIDENCE)
    assert told(evidence=doubtful).strength.code == "stated_position"
    copied = tuple(replace(one, use=Use.COPIED) for one in EVIDENCE)
    assert told(evidence=copied).strength is None


def test_a_doubt_reaches_the_student_only_once_the_teacher_has_settled_it():
    asked = {"Say who pays.": Answer(True, 0.5, *at(END), unsure=True)}
    assert told(asked, audience=Audience.TEACHER).requirements[0].met == Met.UNSURE
    for audience in (Audience.STUDENT, Audience.RELEASED):
        feedback = told(asked, audience=audience)
        assert (feedback.requirements[0].met, feedback.answers("1")) == (Met.UNREAD, [])
        assert "meet_requirement" not in codes(feedback)
    assert codes(told(asked, edits=Edits().judged("1", Met.NO))) == ["meet_requirement"]


def test_a_criterions_comment_follows_its_score_and_the_findings():
    def comment(score, **found):
        return told(scores=scored(evidence=score), **found).comment_on("evidence")

    assert comment(1) == "Spend longer on how each detail proves your point."
    assert comment(1, evidence=()) == "Your points need more support from the reading."
    assert comment(3) == "You use details from the reading and add thoughts of your own."
    assert comment(4) == "Your evidence is well chosen, and it supports what you say."
    assert comment(3, evidence=(WRONG,)).startswith("Take care that each detail says")
    assert comment(4, evidence=(WRONG,)) == "You reached the top level here."


def test_citing_and_explaining_wait_until_there_is_a_detail():
    asked = {
        "Cite your sources.": replace(MISSING, kind=Kind.CITATION),
        "Explain how your evidence supports your thesis.": replace(MISSING, kind=Kind.EVIDENCE),
    }
    assert codes(told(asked)) == ["explain_evidence", "cite_source"]
    assert codes(told(asked, evidence=())) == ["add_evidence"]
    assert codes(told(asked, flags=flagged("copied_source"))) == ["use_own_words"]


def test_a_sentence_that_takes_no_side_is_not_called_the_position():
    feedback = told(elements=(Element(Part.POSITION, *at(COMMENT), 0.9),), scores=scored(claim=2))
    assert all(COMMENT[:-1] not in one.text for one in feedback.annotations)
    assert feedback.strength.text.startswith("You picked out")


def test_each_level_has_its_own_wording_and_the_simplest_has_the_shortest_sentences():
    steps = [told(elements=PARTS[1:], options={"voice": voice}).steps[0].text for voice in Voice]
    assert len(set(steps)) == 3

    def sentence_length(voice):
        text = " ".join(one.get(voice, one["standard"]) for one in phrases().values())
        return len(text.split()) / text.count(".")

    assert sorted(Voice, key=sentence_length) == list(Voice)


def test_every_wording_of_a_phrase_has_the_same_blanks():
    for name, wordings in phrases().items():
        assert {"standard"} <= wordings.keys() <= {*Voice, "in_role"}, name
        blanks = {
            frozenset(b for _, b, _, _ in Formatter().parse(w) if b) for w in wordings.values()
        }
        assert len(blanks) == 1, name
    bands = {f"{trait}_{band}" for trait in Trait for band in ("low", "middle", "top")}
    assert bands <= phrases().keys()


def test_unchecked_text_is_never_quoted():
    wrong = replace(WRONG, mismatch_reason="The article has “cut”, not “made”.")
    step = told(evidence=(wrong,), options={"unchecked": True}).steps[0]
    assert step.text.startswith("Check your sentence about “Dams cut floods by a third” against")
    assert "The article has “cut”, not what you wrote." in step.text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("x" * 200, "x" * 60 + "…"),
        ("Dams help " * 8, ("Dams help " * 8).strip()),
        ("Beavers build many strong dams " + "of the " * 20, "Beavers build many strong dams…"),
        ("He said\n“go” {now}.", "He said ‘go’ {now}"),
        ('" Dams help."', "Dams help"),
        ('It says,""go home"" twice', "It says,‘go home’ twice"),
        ('"It goes on. ', "It goes on"),
    ],
)
def test_any_sentence_can_be_quoted(text, shown):
    assert quoted(text) == f"“{shown}”"
