import re
from dataclasses import replace

import pytest
from django.urls import reverse

from grading.feedback.content import Edits, Met
from grading.review.services import release, save_edits
from grading.review.state import marking_of
from mlcore.findings import Answer, Evidence, Flag, Use
from mlcore.task import Passage
from mlcore.text import sentences
from tests.making import confirm, make_assessed, make_assignment, make_class

OPENING = "I think the beavers should stay."
DETAILS = {
    "Ana": "The dams made the floods a third worse.",
    "Ben": "As Chloé told me, the dams doubled the floods.",
    "Chloé": "Floods rose by a third because of the dams.",
    "Dev": "Floods fell by a third once the dams were built.",
    "Eli": "The dams made floods a third smaller than before.",
    "Flo": "With the dams came a third less flooding there.",
}


@pytest.fixture
def assignment(teacher):
    return make_assignment(make_class(teacher, DETAILS))


@pytest.fixture
def essays(assignment):
    """Three misread the source. Of the others, Flo's is flagged and Eli's is the better."""
    made = {}
    for student in assignment.classroom.students.all():
        name, text = student.name, f"{OPENING} {DETAILS[student.name]} That matters to everyone."
        detail = Evidence(*sentences(text)[1], Passage(0, 40, 94), Use.PARAPHRASE, 0.9)
        found = {
            "evidence": (replace(detail, mismatch=name < "D"),),
            "answers": (
                Answer(True, 0.95, 0, 32),
                Answer(False, 0.05) if name == "Dev" else Answer(True, 0.95, 0, 32),
            ),
            "flags": (Flag("repetition", "Twice."),) * (name == "Flo"),
        }
        made[name] = make_assessed(assignment, student, text, 4 if name > "E" else 2, **found)
    return made


def cards(page):
    return {card.problem.key: card for card in page.context["problems"]}


def test_the_commonest_problems_come_first_with_who_has_them(visit, assignment, essays, teacher):
    found = cards(visit("insights", assignment))
    sizes = [len(card.members) for card in found.values()]
    assert len(found) == 3 and sizes == sorted(sizes, reverse=True)
    facts = found["check_facts"]
    assert [name for name, _ in facts.members] == ["Ana", "Ben", "Chloé"]
    assert [one.text for one in facts.problem.weak] == [DETAILS["Ana"], DETAILS["Chloé"]]
    assert [one.text for one in facts.problem.strong] == [DETAILS["Eli"], DETAILS["Dev"]]
    assert facts.problem.weak[0].source.endswith("cut floods by a third.")

    key = assignment.version.requirement_list[1].key
    for name in ("Ana", "Ben", "Chloé"):
        edits = Edits(verdicts={key: Met.NO}).with_only("evidence", ())
        save_edits(submission=essays[name], by=teacher, edits=edits)
    found = cards(visit("insights", assignment))
    assert "check_facts" not in found and len(found[f"meet_requirement-{key}"].members) == 4


def test_the_chosen_examples_are_projected_without_names(owner_client, visit, assignment, essays):
    weak, _ = cards(visit("insights", assignment))["check_facts"].examples
    page = owner_client.get(f"{reverse('reteach', args=[assignment.pk])}?{weak.another}")
    facts = page.text.split("facts right")[1].split("</section>")[0]
    assert DETAILS["Chloé"] in facts and DETAILS["Ana"] not in facts
    assert not re.findall(rf"\b({'|'.join(DETAILS)})\b", page.text)


@pytest.mark.services
def test_a_comment_is_added_to_each_ticked_essay_once(visit, assignment, essays, teacher, outsider):
    ana, ben, chloe = (essays[name] for name in ("Ana", "Ben", "Chloé"))
    save_edits(submission=ana, by=teacher, edits=Edits(comment="Good start."))
    confirm(ben)
    release(submission=ben, by=teacher)
    elsewhere = make_assignment(make_class(outsider))
    theirs = make_assessed(elsewhere, elsewhere.classroom.students.first())
    form = {"problem": "check_facts", "essay": [ana.pk, ben.pk, theirs.pk], "text": "Reread it."}
    assert "You had released 1 of them" in visit("insights", assignment, **form).text
    again = form | {"text": " Reread it."}
    assert "2 had it already" in visit("insights", assignment, **again).text
    comments = [marking_of(essay).edits.comment for essay in (ana, ben, chloe, theirs)]
    assert comments == ["Good start.\n\nReread it.", "Reread it.", "", ""]
    assert marking_of(ben).to_release

    long = "x" * 9_980  # too long for Ana's alone
    refused = visit("insights", assignment, **form | {"text": long}).text
    assert "No comment was added" in refused and long in refused
    assert marking_of(ben).edits.comment == "Reread it."
