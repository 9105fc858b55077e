import json
from dataclasses import replace

import pytest
from django.urls import reverse

from assignments.rubrics.criteria import CriterionSpec
from grading.exports.pdf.sheet import sheet_of
from grading.feedback.plain_text import feedback_text
from grading.review import services as reviews
from grading.review.preferences import COOKIE
from grading.review.state import marking_of, released_feedback
from mlcore.findings import Answer
from mlcore.task import Trait
from tests.making import SPEC, confirm, make_assessed, make_assignment

TRAITS = (Trait.VOCABULARY, Trait.COHESION)


@pytest.fixture
def essay(classroom, students):
    criteria = tuple(CriterionSpec(trait.title(), 1, 4, trait=trait) for trait in TRAITS)
    assignment = make_assignment(classroom, replace(SPEC, criteria=criteria))
    return make_assessed(assignment, students[0], answers=(Answer(True, 0.9, 0, 32),) * 2)


@pytest.fixture
def send(owner_client, essay):
    def post(change, criterion, value):
        key = essay.assignment.version.rubric[criterion].key
        body = {"version": marking_of(essay).version, "revision": essay.revision_id}
        body["changes"] = [{"change": change, "key": key, "value": value}]
        url = reverse("review-save", args=[essay.pk])
        return owner_client.post(url, json.dumps(body), "application/json").context["feedback"]

    return post


def comments(feedback):
    return [one.text for one in feedback.of("criterion")]


def test_steps_and_unedited_comments_follow_a_chosen_score(send):
    assert send("ChooseScore", 1, 2).steps[0].code == "link_ideas"
    send("CommentOn", 1, "Try “whereas”.")
    send("ChooseScore", 1, 4)
    feedback = send("ChooseScore", 0, 1)
    assert feedback.steps[0].code == "choose_words"
    assert comments(feedback) == [
        "Use the topic’s own terms in place of general words.",
        "Try “whereas”.",
    ]
    assert comments(send("CommentOn", 0, "")) == ["Try “whereas”."]


def test_a_released_comment_is_on_the_page_in_the_text_and_in_the_pdf(send, essay, owner_client):
    send("CommentOn", 1, "Try <b>whereas</b>.")
    confirm(essay, 4)
    given = released_feedback(reviews.release(submission=essay, by=essay.assignment.teacher))
    assert "Vocabulary: 4 out of 4. You choose your words well." in feedback_text(given)
    assert ("", "Cohesion: Try <b>whereas</b>.") in sheet_of(given, "Ana").before[0].lines
    page = owner_client.get(reverse("review-preview", args=[essay.pk])).text
    assert "Try &lt;b&gt;whereas&lt;/b&gt;." in page


def test_advice_gives_no_suggested_score_away(essay, owner_client):
    page = reverse("review", args=[essay.pk])
    assert len(comments(owner_client.get(page).context["feedback"])) == 2
    owner_client.cookies[COOKIE] = "hide_suggestions"
    marking = marking_of(essay)
    hidden = owner_client.get(page).context["feedback"]
    for feedback in (hidden, marking.feedback(), marking.automatic_feedback()):
        assert not comments(feedback)
        assert [step.code for step in feedback.steps] == ["add_evidence"]


def test_a_classs_level_rewords_its_feedback_at_the_next_release(essay, classroom, owner_client):
    confirm(essay, 1)
    reviews.release(submission=essay, by=essay.assignment.teacher)
    owner_client.post(reverse("class-level", args=[classroom.pk]), {"level": "simple"})
    classroom.refresh_from_db()
    marking = marking_of(essay)
    assert marking.to_release
    assert comments(marking.feedback())[0] == "Use some of the topic’s own words."
    assert comments(released_feedback(marking.release))[0].startswith("Use the topic’s own terms")
