import json
import re
from dataclasses import replace

import pytest
from django.urls import reverse

from assignments.prompts import edit_prompt
from assignments.rubrics.shipped import RUBRICS
from grading.feedback.annotations import EVIDENCE, Annotation
from grading.feedback.content import Edits, Met
from grading.models import Score, Suggestion
from grading.review.services import save_edits
from grading.review.state import marking_of
from grading.setup.assigning import move_to_latest_version
from grading.submissions.services import Work, correct_text, hand_in
from mlcore.findings import Element, Evidence, Part, Use
from mlcore.task import Passage
from tests.making import ESSAY, SPEC, confirm, make_assessed, make_assignment, make_class, note


@pytest.fixture
def send(owner_client):
    def post(submission, *changes, route="", **fields):
        now = {"version": marking_of(submission).version, "revision": submission.revision_id}
        url = f"{reverse('review-save', args=[submission.pk])}?route={route}"
        body = json.dumps({**now, "changes": changes, **fields})
        return owner_client.post(url, body, content_type="application/json")

    return post


@pytest.fixture
def confirmed(send):
    """Confirms an essay, and gives the address that the teacher goes on to."""

    def post(submission, route=""):
        scores = {criterion.key: "2" for criterion in submission.assignment.version.rubric}
        return send(submission, route=route, confirm={"scores": scores}).json()["next"]

    return post


def change(kind, start=None, end=None, **fields):
    return {"change": kind, "start": start, "end": end, **fields}


def step(before, text):
    return change("Step", key=before.topic, value=text)


def said(submission):
    return [one.text for one in marking_of(submission).feedback().steps]


def test_evidence_is_added_corrected_linked_removed_and_restored(send, submission):
    (found,) = marking_of(submission).evidence
    send(submission, change("MarkEvidence", 0, 7), change("MarkEvidence", 37, 50))
    spans = [(*span.span, span.source) for span in marking_of(submission).evidence]
    assert spans == [(0, 7, None), (37, 50, found.source)]
    source = {"article": "0", "start": 0, "end": 7}
    send(submission, change("SetSource", "0", "7", source=source))
    send(
        submission,
        change("SetUse", 0, 7, value="copied"),
        *[change("RemoveMark", 37, 50, value="evidence")] * 2,
    )
    assert marking_of(submission).evidence == (
        Annotation(EVIDENCE, 0, 7, code=Use.COPIED, source=Passage(0, 0, 7), quote="Beavers"),
    )
    send(submission, change("Restore", value="evidence"))
    assert marking_of(submission).evidence == (found,)


def test_a_verdict_keeps_the_span_and_a_span_keeps_partly(send, submission, assignment):
    key = assignment.version.requirement_list[0].key
    reply = send(submission, change("Judge", key=key, value="partly"))
    assert marking_of(submission).edits == Edits().judged(key, Met.PARTLY, [(0, 32)])
    assert "You made a start on this part" in reply.json()["html"]
    send(submission, change("Judge", 2, 7, key=key))
    assert marking_of(submission).edits == Edits().judged(key, Met.PARTLY, [(2, 7)])
    send(submission, change("Unjudge", key=key))
    assert marking_of(submission).requirements[0].met == Met.YES


@pytest.mark.services
def test_a_span_has_one_note(send, submission):
    send(submission, change("Note", 9, 12, value="Go"), change("Note", 0, 7, value="Why?"))
    send(submission, change("Note", 9, 12, value="Good \ud83d"))
    assert marking_of(submission).edits.annotations == (note("Why?", 0, 7), note("Good", 9, 12))
    send(submission, change("RemoveNote", 0, 7, value="Why?"), change("Note", 9, 12, value=""))
    assert marking_of(submission).edits.annotations == ()


def test_reworded_advice_keeps_its_span_and_new_advice_has_none(send, submission):
    found = marking_of(submission).feedback()
    reworded = f"Well done! {found.strength.text}"
    first, second = found.steps
    send(submission, change("Strength", value=reworded), step(first, ""), step(second, "Plan."))
    feedback = marking_of(submission).feedback()
    assert (feedback.strength.text, feedback.strength.span) == (reworded, (33, 92))
    assert [(one.text, one.span) for one in feedback.steps] == [("Plan.", (None, None))]
    send(submission, change("Restore", value="advice"))
    assert marking_of(submission).feedback() == found


def test_the_steps_that_were_not_edited_follow_the_findings(send, submission):
    missing, evidence = marking_of(submission).feedback().steps
    assert (missing.code, evidence.code) == ("meet_requirement", "add_evidence")
    send(submission, step(evidence, "Quote the farmers."))
    assert said(submission) == [missing.text, "Quote the farmers."]
    send(submission, change("Judge", key=missing.about, value="met"))
    assert said(submission) == ["Quote the farmers."]


def test_a_reworded_step_goes_with_its_requirement_and_a_rewritten_one_stays(send, submission):
    missing, evidence = marking_of(submission).feedback().steps
    send(submission, step(missing, f"Ana, {missing.text}"))
    send(submission, change("Judge", key=missing.about, value="met"))
    assert said(submission) == [evidence.text]
    send(submission, change("Unjudge", key=missing.about))
    assert said(submission) == [f"Ana, {missing.text}", evidence.text]
    send(submission, step(missing, "See me."), change("Judge", key=missing.about, value="met"))
    assert said(submission) == [evidence.text, "See me."]


def test_two_teachers_steps_both_survive_and_the_machines_make_way(send, submission, owner_client):
    def blank_box():
        page = owner_client.get(reverse("review", args=[submission.pk]))
        return page.context["steps"][-1]

    missing, _ = marking_of(submission).feedback().steps
    theirs, mine = blank_box(), blank_box()
    send(submission, step(theirs, "Theirs."))
    send(submission, step(mine, "Mine."))
    assert said(submission) == [missing.text, "Theirs.", "Mine."]


def test_a_chosen_score_is_kept_but_counts_only_when_confirmed(send, submission, assignment):
    key = assignment.version.rubric[0].key
    send(submission, change("ChooseScore", key=key, value="1"))
    assert marking_of(submission).edits.pending_scores == {key: 1}
    assert not Score.objects.exists()
    send(submission, confirm={"scores": {key: "1"}, "seen": {key: "2"}})
    assert Score.objects.values_list("value", "suggested", "how").get() == (1, 2, "teacher")
    assert marking_of(submission).edits.pending_scores == {}


def test_after_a_conflict_both_teachers_changes_survive(send, submission, outsider):
    save_edits(submission=submission, by=outsider, edits=Edits(annotations=(note("Theirs", 0, 7),)))
    refused = send(submission, change("Comment", value="Mine"), version=0)
    assert refused.status_code == 409 and "Outsider changed" in refused.json()["error"]
    assert marking_of(submission).edits.comment == ""
    send(submission, change("Comment", value="Mine"), version=refused.json()["version"])
    assert marking_of(submission).edits == Edits("Mine", (note("Theirs", 0, 7),))


def test_a_span_chosen_before_a_correction_lands_on_the_same_words(send, submission, teacher):
    correct_text(submission=submission, by=teacher, text=f"😀 Hello. {ESSAY}")
    send(submission, change("Note", 12, 19, value="Which?"))
    feedback = marking_of(submission).feedback()
    assert feedback.text[feedback.notes[0].start : feedback.notes[0].end] == "beavers"


@pytest.mark.services
def test_bad_changes_are_refused_by_name_and_nothing_is_half_saved(send, submission, assignment):
    key = assignment.version.rubric[0].key
    comment = change("Comment", value="Fine")
    for cause, changes, fields in [
        ("outside the essay", [change("MarkEvidence", 5, 999)], {}),
        ("not part of this assignment", [change("Judge", key="gone", value="met")], {}),
        ("not on the rubric’s scale", [change("ChooseScore", key=key, value="nan")], {}),
        ("at most 10,000 characters", [change("Strength", value="x" * 10_001)], {}),
        ("could not be read", [change("Unknown")], {}),
        ("Choose a score for Use of evidence", [], {"confirm": {"scores": {}}}),
        ("not on the scale 0–4", [], {"confirm": {"scores": {key: 2.5}}}),
    ]:
        reply = send(submission, comment, *changes, **fields)
        assert reply.status_code == 400 and cause in reply.json()["error"]
    assert marking_of(submission).review is None


def test_confirming_goes_round_the_class_and_then_to_the_table(confirmed, assignment, students):
    chloe, ana, ben = (make_assessed(assignment, students[i]) for i in (2, 0, 1))
    assert confirmed(ben) == reverse("review", args=[chloe.pk])
    assert confirmed(chloe) == reverse("review", args=[ana.pk])
    assert confirmed(ana) == reverse("assignment", args=[assignment.pk])


@pytest.mark.services
def test_the_queue_goes_on_into_other_classes(confirmed, submission, teacher):
    other = make_assignment(make_class(teacher, name="9A"))
    first, second, third = other.classroom.students.all()
    confirm(make_assessed(other, first))
    hand_in(assignment=other, student=second, work=Work("Still being graded."))
    essay = make_assessed(other, third)
    assert confirmed(submission, "queue") == f"{reverse('review', args=[essay.pk])}?route=queue"
    assert confirmed(essay, "queue") == "/"


def test_the_essays_to_score_first_can_be_walked(confirmed, assignment, students):
    ana, ben, chloe = (make_assessed(assignment, student) for student in students)
    Suggestion.objects.filter(assessment__current_for=chloe).update(score_first=True)
    assert confirmed(ana, "first").startswith(reverse("review", args=[chloe.pk]))
    assert confirmed(chloe, "first").startswith(reverse("review", args=[ben.pk]))


def test_anchors_and_handwriting_can_be_scored(owner_client, confirmed, assignment, students):
    anchors = [make_assessed(assignment, None) for _ in range(2)]
    assert "Anchor essay" in owner_client.get(confirmed(anchors[0])).text
    handwritten = hand_in(assignment=assignment, student=students[0], work=Work(""))
    confirmed(handwritten)
    assert marking_of(handwritten).confirmed and marking_of(anchors[0]).confirmed


def test_a_verdict_moves_a_share_of_requirements_until_it_is_confirmed(send, classroom, students):
    assignment = make_assignment(
        classroom, replace(SPEC, criteria=RUBRICS["requirements"].criteria)
    )
    essay = make_assessed(assignment, students[0], suggested=50)
    _, unmet = assignment.version.requirement_list
    Suggestion.objects.update(model="requirements")

    def judged(kind, **fields):
        html = send(essay, change(kind, key=unmet.key, **fields)).json()["html"]
        return re.search(r"Suggested (\d+)", html)[1]

    assert [judged("Judge", value="met"), judged("Judge", value="partly")] == ["100", "50"]
    assert [judged("Judge", value="met"), judged("Unjudge")] == ["100", "50"]
    confirm(essay, 50)
    assert judged("Judge", value="met") == "50"


def test_a_body_nested_too_deep_is_refused(owner_client, submission):
    url = reverse("review-save", args=[submission.pk])
    assert owner_client.post(url, "[" * 100_000, "application/json").status_code == 400


def test_typing_is_saved_when_the_prompt_changes_under_the_page(visit, save, submission, teacher):
    assignment = submission.assignment
    old = assignment.version
    key, gone = old.rubric[0].key, old.requirement_list[1].key
    wider = (replace(SPEC.criteria[0], maximum=6),)
    spec = replace(SPEC, criteria=wider, requirements=SPEC.requirements[:1])
    edit_prompt(prompt=old.prompt, spec=spec)
    move_to_latest_version(assignment=assignment, by=teacher)
    changes = [
        {"change": "Comment", "value": "Well argued."},
        {"change": "ChooseScore", "key": key, "value": 3},
        {"change": "Judge", "key": gone, "value": "met"},
    ]
    reply = save(submission, prompt=old.pk, changes=changes, confirm={"scores": {key: 3}})
    assert reply.json()["next"] == reverse("review", args=[submission.pk])
    marking = marking_of(submission)
    assert (marking.edits, marking.scores) == (Edits(comment="Well argued."), {})
    assert "new version of its prompt" in visit("review", submission).text


def test_a_mismatch_counts_once_the_teacher_accepts_it(send, assignment, students, owner_client):
    wrong = Evidence(33, 92, Passage(0, 40, 94), Use.PARAPHRASE, 0.95, mismatch=True)
    essay = make_assessed(assignment, students[0], evidence=(wrong,))
    assert "Disagrees with the source" in owner_client.get(reverse("review", args=[essay.pk])).text
    assert marking_of(essay).evidence == ()
    send(essay, change("AcceptEvidence", 33, 92))
    assert [one.span for one in marking_of(essay).evidence] == [(33, 92)]


def test_the_outline_lists_the_parts_that_were_not_removed(
    send, assignment, students, owner_client
):
    parts = (Element(Part.POSITION, 0, 32, 0.9), Element(Part.SUPPORT, 33, 92, 0.9))
    essay = make_assessed(assignment, students[0], elements=parts)
    send(essay, change("RemoveMark", 33, 92, value="element"))
    page = owner_client.get(reverse("review", args=[essay.pk])).text
    assert re.findall(r'class="part-(\w+)"', page) == ["position"]


def test_writing_afresh_can_be_undone(owner_client, send, submission):
    [removed, *_] = marking_of(submission).feedback().steps
    own = {"change": "Strength", "value": "Mine."}
    send(submission, own, {"change": "Step", "key": removed.topic, "value": ""})
    before = marking_of(submission).edits
    undo = owner_client.get(reverse("review", args=[submission.pk])).context["put_back"]
    send(submission, {"change": "Restore", "value": "advice"})
    assert marking_of(submission).edits == Edits() != before
    send(submission, json.loads(undo))
    assert marking_of(submission).edits == before
