import re

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from grading.feedback.annotations import EVIDENCE, STEP, Annotation
from grading.feedback.changes import word_changes
from grading.feedback.content import Edits, Met
from grading.models import Job
from grading.queue import claiming
from grading.review import services as reviews
from grading.students.accommodations import set_waivers
from grading.submissions.services import Work, correct_text, hand_in
from mlcore.findings import Answer, Flag
from tests.making import ESSAY, confirm, make_assessed, make_assignment, note, student_user


@pytest.fixture
def ana(client, students):
    client.force_login(student_user(students[0]))
    return students[0]


@pytest.fixture
def assignment(classroom):
    return make_assignment(classroom, student_drafts=3)


def everything(client, assignment):
    """The text of every page that the student could ask for."""
    urls = [reverse("my-work")]
    urls += [reverse(n, args=[assignment.pk]) for n in ("my-assignment", "my-task", "my-writing")]
    for draft in assignment.submissions.all():
        urls += [reverse(name, args=[draft.pk]) for name in ("my-draft", "my-changes")]
    return " ".join(client.get(url).text for url in urls)


def feedback_page(client, assignment):
    return client.get(reverse("my-assignment", args=[assignment.pk])).text


@pytest.mark.services
def test_released_feedback_is_shown_as_released(client, ana, assignment, submission, teacher):
    edits = Edits(comment="A <b>clear</b> start", annotations=(note("Who is everyone?", 95, 102),))
    reviews.save_edits(submission=submission, by=teacher, edits=edits)
    confirm(submission, 3)
    reviews.release(submission=submission, by=teacher)
    reviews.save_edits(submission=submission, by=teacher, edits=Edits(comment="Second thoughts"))
    confirm(submission, 1)

    page = feedback_page(client, assignment)
    for expected in (
        "<strong>3</strong> out of 4",
        "Specific",
        "A &lt;b&gt;clear&lt;/b&gt; start",
        "Who is everyone?",
        "<q>Their dams slowed the river and cut floods by a third.</q>",
        "I couldn’t find this",
        'href="#g1"',
        'id="g1"',
    ):
        assert expected in page
    assert "automatic" not in page
    assert "Second thoughts" not in everything(client, assignment)


def test_a_teachers_upload_is_hidden_until_released_and_once_taken_back(
    client, ana, assignment, submission, teacher
):
    confirm(submission)
    assert "Your teacher has your work" in feedback_page(client, assignment)
    assert "should stay" not in everything(client, assignment)
    reviews.release(submission=submission, by=teacher)
    assert "should stay" in everything(client, assignment)
    reviews.withdraw(submission=submission, by=teacher)
    assert "should stay" not in everything(client, assignment)


def test_a_classmates_release_is_not_theirs(client, ana, assignment, students, teacher):
    theirs = make_assessed(assignment, students[1], by_student=True)
    confirm(theirs)
    reviews.release(submission=theirs, by=teacher)
    set_waivers(
        assignment=assignment,
        student=students[1],
        keys=[assignment.version.requirement_list[0].key],
    )
    seen = everything(client, assignment)
    assert "should stay" not in seen
    assert "don’t need to do this" not in seen


def test_nothing_a_teacher_does_before_release_changes_a_students_page(
    client, ana, assignment, teacher
):
    def seen():
        return re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", everything(client, assignment))

    make_assessed(assignment, ana, "My first try. It is short.", by_student=True)
    flags = (Flag("off_topic", "Wanders off"),)
    draft = make_assessed(assignment, ana, by_student=True, flags=flags)
    before = seen()
    assert "This feedback is automatic" in before
    assert not any(secret in before for secret in ("Wanders off", "out of 4", "General scorer"))

    key = assignment.version.requirement_list[1].key
    edits = Edits("Hm").with_only(EVIDENCE, ()).judged(key, Met.YES, [(0, 5)])
    edits = edits.with_only(STEP, [Annotation(STEP, text="Go")])
    reviews.save_edits(submission=draft, by=teacher, edits=edits)
    confirm(draft)
    correct_text(submission=draft, by=teacher, text="The teacher’s wording. " + ESSAY)
    assert seen() == before


def test_what_the_machine_is_unsure_of_is_not_put_to_the_student(client, ana, assignment):
    unsure = (Answer(True, 0.9, 0, 32), Answer(False, 0.4, 33, 60, unsure=True))
    make_assessed(assignment, ana, by_student=True, answers=unsure)
    page = feedback_page(client, assignment)
    assert "Not checked" in page
    assert page.count("Give a counterargument") == 1


def test_a_draft_waits_for_its_feedback_and_says_if_none_comes(client, ana, assignment):
    hand_in(assignment=assignment, student=ana, work=Work(ESSAY), by_student=True)
    page = feedback_page(client, assignment)
    assert "data-poll" in page
    assert "couldn’t find" not in page
    claiming.fail(Job.objects.all(), "An internal reason")
    page = feedback_page(client, assignment)
    assert "couldn’t give automatic feedback" in page
    assert "data-poll" not in page


def test_changes_show_new_words_and_newly_met_requirements(client, ana, assignment):
    make_assessed(assignment, ana, "I think they should go.", by_student=True)
    both = (Answer(True, 0.9, 0, 25), Answer(True, 0.9, 26, 40))
    text = "I think they should stay. Some disagree."
    second = make_assessed(assignment, ana, text, by_student=True, answers=both)
    response = client.get(reverse("my-changes", args=[second.pk]))
    assert "I think they should <del>go.</del><ins>stay. Some disagree.</ins>" in response.text
    assert "<strong>Give a counterargument:</strong> done; last time not yet." in response.text


def test_a_rewritten_sentence_is_one_change():
    changes = word_changes(
        "I agree. Dams hold the water back.", "I agree. Frogs like the new ponds."
    )
    assert [change.kind for change in changes] == ["kept", "removed", "added"]


@given(st.text("ab é😀.\n'"), st.text("ab é😀.\n'"))
def test_the_changes_account_for_both_drafts(before, after):
    changes = word_changes(before, after)
    assert "".join(c.text for c in changes if c.kind != "removed") == after
    old = "".join(c.text for c in changes if c.kind != "added")
    assert old.replace(" ", "") == before.replace(" ", "")


def test_my_work_takes_the_same_queries_for_many_assignments(
    client, ana, classroom, django_assert_max_num_queries
):
    for _ in range(8):
        make_assessed(make_assignment(classroom, student_drafts=2), ana, by_student=True)
    with django_assert_max_num_queries(6):
        assert client.get(reverse("my-work")).text.count("1 draft left") == 8
