"""Marking that meets something else: a colleague, a new draft, a waiver, a new prompt version."""

import json
import re
from dataclasses import replace
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from assignments.files import store_file
from assignments.prompts import CriterionSpec, edit_prompt
from grading.exports.lms.moodle import fill_worksheet
from grading.feedback.annotations import STEP, Annotation
from grading.feedback.content import Edits
from grading.models import CopyNotice, Release, Suggestion
from grading.overview.counts import tallies
from grading.review import services as reviews
from grading.review.state import marking_of, released_feedback
from grading.setup.assigning import move_to_latest_version
from grading.students.reassign import move_student
from mlcore.task import Basis
from tests.making import ESSAY, SPEC, confirm, make_assessed, make_assignment, make_class
from tests.sending import counted, essay, send

pytestmark = pytest.mark.services


@pytest.fixture
def visit(owner_client):
    def go(route, *rows, **posted):
        url = reverse(route, args=[row.pk for row in rows])
        return owner_client.post(url, posted, follow=True) if posted else owner_client.get(url)

    return go


@pytest.fixture
def save(owner_client):
    def post(submission, **fields):
        body = {"version": marking_of(submission).version, "revision": submission.revision_id}
        url = reverse("review-save", args=[submission.pk])
        return owner_client.post(url, json.dumps(body | fields), content_type="application/json")

    return post


@pytest.mark.parametrize("page", ["review", "assignment"])
def test_a_stale_page_does_not_release_what_a_colleague_changed(visit, submission, page):
    def release_button():
        text = visit(page, submission if page == "review" else submission.assignment).text
        return re.search(r'name="version" value="(\d+)"', text)[1]

    confirm(submission, 3)
    seen = release_button()
    confirm(submission, 1)
    assert "Not released. Owner changed" in visit("release", submission, version=seen).text
    assert not Release.objects.exists()
    visit("release", submission, version=release_button())
    assert released_feedback(Release.objects.get()).levels[0].score == 1


def test_a_score_being_changed_is_not_released_with_the_rest(visit, submission, assignment):
    confirm(submission, 2)
    edits = Edits(pending_scores={assignment.version.rubric[0].key: 4})
    reviews.save_edits(submission=submission, by=assignment.teacher, edits=edits)
    page = visit("release-all", assignment, back="").text
    assert "Held back 1 with a new score" in page and "New score not confirmed" in page
    assert not Release.objects.exists()


def test_a_draft_that_arrives_during_marking_does_not_hide_the_score(visit, save, submission):
    assignment, review = submission.assignment, reverse("review", args=[submission.pk])
    make_assessed(assignment, submission.student, "A second draft.", by_student=True)
    scores = {assignment.version.rubric[0].key: 3}
    assert save(submission, confirm={"scores": scores}).json()["next"] == review
    assert "Confirmed, but another draft counts" in visit("review", submission).text
    assert "Draft 1 confirmed" in visit("assignment", assignment).text
    page = visit("submission-text", submission, action="count", back=review)
    assert page.redirect_chain == [(review, 302)]
    assert visit("assignment", assignment).context["to_release"] == 1


def test_a_marked_redraft_stays_in_sight_while_the_first_counts(visit, submission, teacher):
    assignment = submission.assignment
    confirm(submission, 2)
    reviews.release(submission=submission, by=teacher)
    second = make_assessed(assignment, submission.student, "A second draft.", by_student=True)
    visit("review", second)
    assert tallies([assignment])[0].revised == 0
    confirm(second, 4)
    assert tallies([assignment])[0].revised == 1
    reviews.release(submission=second, by=teacher)
    assert tallies([assignment])[0].revised == 0
    assert "Draft 2 released" in visit("assignment", assignment).text
    assert "still see your marking of draft 2" in visit("withdraw", submission, back="").text
    assert "Take all back" in visit("assignment", assignment).text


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


def test_a_waiver_after_marking_warns_recounts_and_drops_its_step(visit, classroom, students):
    share = CriterionSpec("Task", 0, 100, basis=Basis.REQUIREMENTS)
    assignment = make_assignment(classroom, replace(SPEC, criteria=(share,)))
    draft = make_assessed(assignment, students[0], suggested=50)
    Suggestion.objects.update(model="requirements")
    asked = marking_of(draft).feedback().steps[0]
    steps = (asked, Annotation(STEP, text="Skip “Give a counterargument”."))
    reviews.save_edits(
        submission=draft, by=assignment.teacher, edits=Edits().with_only(STEP, steps)
    )
    confirm(draft, 50)

    missing = assignment.version.requirement_list[1].key
    page = visit("student-accommodate", students[0], assignment, waived=missing)
    assert "Their score was given before this change" in page.text
    marking = marking_of(draft)
    assert [score.value for score in marking.scores.values()] == [50]
    assert [suggestion.score for suggestion in marking.suggestions.values()] == [100]
    assert marking.feedback().steps == steps[1:]


def test_near_copies_count_as_flagged(owner_client, assignment, students):
    one, other, _ = (make_assessed(assignment, student) for student in students)
    for pair in ((one, other), (other, one)):
        CopyNotice.objects.create(submission=pair[0], other=pair[1], share=0.9)
    assert tallies([assignment])[0].flagged == 2
    table = owner_client.get(reverse("assignment", args=[assignment.pk]), {"flag": "any"})
    assert [row.marking.submission for row in table.context["rows"]] == [one, other]


def test_hidden_names_stay_hidden_with_the_text_and_its_file(visit, submission):
    submission.filename = "Ana Rivera.txt"
    submission.original = store_file(name=submission.filename, data=ESSAY.encode())
    submission.save()
    submission.revisions.update(set_aside="Name: Ana Rivera")
    assert "Rivera" in visit("submission-text", submission).text
    visit("preferences", hide_names="on")
    assert "Rivera" not in visit("submission-text", submission).text
    assert re.search(r'"Student \d+\.txt"', visit("original", submission)["Content-Disposition"])


def test_a_moved_student_owes_only_what_is_not_yet_due(visit, students, teacher):
    new, day = make_class(teacher, names=()), timedelta(days=1)
    for due_at in (timezone.now() - day, timezone.now() + day, None):
        make_assignment(new, due_at=due_at)
    assert (
        "excused from 1 assignment"
        in visit("student-move", students[0], to=new.pk, excuse="on").text
    )
    [(_, cells)] = visit("class", new).context["grid"]
    assert [cell.label for cell in cells] == ["Missing", "Not in yet", "Excused"]


def test_a_move_excuses_nothing_unasked_and_claims_waiting_files_first(assignment, teacher):
    items = send(assignment, {"Noor Haddad.txt": essay(1), "Noor Haddad.pdf": b"%PDF-1.4"}).items
    noor, new = assignment.classroom.students.create(name="Noor Haddad"), make_class(teacher)
    make_assignment(new, due_at=timezone.now() - timedelta(days=1))
    assert move_student(student=noor, to=new) == 0
    assert (noor.submissions.get().text, items.get(outcome="failed").student) == (essay(1), noor)


def test_a_moved_students_grade_reaches_the_worksheet(submission, teacher):
    confirm(submission, 2)
    move_student(student=submission.student, to=make_class(teacher, names=()))
    sheet = b"Identifier,Full name,Grade,Maximum Grade\nParticipant 7,Ana Rivera,,100.00\n"
    assert b"Ana Rivera,50.00" in fill_worksheet(assignment=submission.assignment, data=sheet).data


def test_an_excusal_shows_over_an_essay(visit, submission):
    assignment = submission.assignment
    assignment.excusals.create(student=submission.student)
    [(_, [cell]), *_] = visit("class", assignment.classroom).context["grid"]
    assert (cell.label, cell.url) == ("Excused", reverse("review", args=[submission.pk]))
    assert "This student is excused" in visit("review", submission).text


def test_a_second_correction_is_told_of_the_first(visit, submission):
    def correct(text, revision):
        return visit("submission-text", submission, action="correct", text=text, revision=revision)

    correct("Theirs.", submission.revision_id)
    refusal = correct("Mine.", submission.revision_id)
    assert "corrected since this page" in refusal.text and "Mine." in refusal.text
    assert marking_of(submission).submission.text == "Theirs."
    correct("Mine.", re.search(r'name="revision" value="(\d+)"', refusal.text)[1])
    assert marking_of(submission).submission.text == "Mine."


def test_either_button_saves_all_that_was_chosen_in_matching(visit, assignment, students):
    files = ["riveraana_4821_101_a.txt", "riveraana_4821_102_b.txt", "one.txt", "two.txt"]
    items = send(assignment, {name: essay(name) for name in files}).items.order_by("name")
    one, first, second, two = items
    ticked = f"counts-{students[0].pk}"
    chosen = {ticked: second.submission_id, f"student-{one.pk}": students[1].pk}
    assert visit("match", assignment, writers="", **chosen).context["several"]  # still to answer
    visit("match", assignment, **{ticked: first.submission_id, f"student-{two.pk}": students[2].pk})
    expected = [essay(name) for name in (files[0], *files[2:])]
    assert counted(assignment) == dict(zip((s.name for s in students), expected, strict=True))


def test_names_are_in_one_order_and_namesakes_are_told_apart(visit, teacher):
    classroom = make_class(teacher, ["Zoe", "Émile", "de Souza", "Fay", "Fay"])
    classroom.students.filter(pk=classroom.students.latest("pk").pk).update(username="fay2")
    rows = visit("assignment", make_assignment(classroom)).context["rows"]
    assert [row.name for row in rows] == ["de Souza", "Émile", "Fay (fay2)", "Fay (no. 1)", "Zoe"]
    grid = visit("class", classroom).context["grid"]
    assert [student.pk for student, _ in grid] == [row.student_id for row in rows]
