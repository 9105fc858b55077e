from grading.feedback.checklist import answers_to_score
from grading.feedback.composing import Composer
from grading.feedback.content import Edits, Met
from grading.feedback.kinds import Audience
from grading.feedback.labels import verdict
from mlcore.findings import Answer, Evidence, Findings, Use
from mlcore.task import Passage, Requirement, Task
from mlcore.task import RequirementKind as Kind

ESSAY = "The dams cut floods by half. Frogs breed there."
ARTICLE = "Their dams cut floods by a third. Frogs now breed there."
ASKED = {
    "State a thesis.": Answer(False, 0.1, note="I found no position", kind=Kind.ELEMENT),
    "Use three details.": Answer.at(
        [(29, 47)],
        answered=False,
        confidence=0.1,
        note="1 of 3 details",
        partly=True,
        kind=Kind.EVIDENCE,
    ),
    "Write 50 words.": Answer(False, 0.0, note="9 words", kind=Kind.COUNT),
    "Be creative.": Answer(False, 0.5, kind=Kind.TEACHER),
}


def feedback(*evidence):
    task = Task("", (ARTICLE,), tuple(map(Requirement, ASKED)))
    found = Findings(ESSAY, evidence, tuple(ASKED.values()))
    return Composer(task, ESSAY, found).feedback(Edits(), Audience.STUDENT)


def test_each_verdict_says_what_is_lacking():
    told = feedback()
    assert [verdict(line) for line in told.requirements] == [
        "Not yet (I found no position)",
        "Partly done (1 of 3 details)",
        "Not yet (9 words)",
        "For your teacher to judge",
    ]
    assert told.main_span("2") == (29, 47)
    assert [step.code for step in told.steps] == [
        "state_position",
        "add_evidence",
        "meet_requirement",
    ]


def test_what_is_left_to_the_teacher_counts_only_once_they_decide():
    keys, answers = list("abcd"), list(ASKED.values())
    assert len(answers_to_score(keys, answers, {}, ())) == 3
    assert answers_to_score(keys, answers, {"d": Met.YES}, ())[3].answered


def test_a_mismatch_is_the_first_step_and_is_never_praised():
    reason = "The article has “a third”, not “half”."
    wrong = Evidence(
        0, 28, Passage(0, 0, 33), Use.PARAPHRASE, 0.99, mismatch=True, mismatch_reason=reason
    )
    told = feedback(wrong)
    assert (told.steps[0].code, told.steps[0].span) == ("check_facts", (0, 28))
    assert reason in told.steps[0].text
    assert told.strength is None
