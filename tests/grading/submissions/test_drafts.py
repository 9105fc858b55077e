import re

import pytest
from django.urls import reverse

from grading.models import Release, Review
from grading.overview.counts import tallies
from grading.review import services as reviews
from tests.making import confirm, make_assessed

pytestmark = pytest.mark.services


def field(page, name):
    return re.search(f'name="{name}" value="([^"]*)"', page.text)[1]


def test_a_draft_that_arrives_during_marking_does_not_hide_the_score(visit, save, submission):
    assignment, review = submission.assignment, reverse("review", args=[submission.pk])
    make_assessed(assignment, submission.student, "A second draft.", by_student=True)
    scores = {assignment.version.rubric[0].key: 3}
    assert save(submission, confirm={"scores": scores}).json()["next"] == review
    assert "Confirmed, but another draft counts" in visit("review", submission).text
    assert "Draft 1 confirmed" in visit("assignment", assignment).text
    seen = field(visit("review", submission), "counted")
    page = visit("submission-text", submission, action="count", back=review, counted=seen)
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
    page = visit("withdraw", submission, version=Review.objects.get(submission=submission).version)
    assert "still see your marking of draft 2" in page.text
    assert "Take all back" in visit("assignment", assignment).text


def test_a_stale_page_does_not_change_which_draft_counts(visit, submission):
    assignment = submission.assignment
    second, _ = (make_assessed(assignment, submission.student, text) for text in ("Two.", "Three."))
    seen = field(visit("submission-text", submission), "counted")
    visit("submission-text", second, action="count", counted=seen)
    refused = visit("submission-text", submission, action="count", counted=seen)
    assert "The draft that counts has changed" in refused.text
    assert assignment.submissions.get(counts=True) == second
    visit("submission-text", submission, action="count", counted=field(refused, "counted"))
    assert assignment.submissions.get(counts=True) == submission


def test_a_stale_page_does_not_move_an_essay_released_since(visit, submission, students, teacher):
    def move(page):
        [form] = [one for one in page.text.split("<form") if 'value="move"' in one]
        seen = re.search('name="version" value="([^"]*)"', form)[1]
        posted = {"action": "move", "student": students[1].pk, "version": seen}
        return visit("submission-text", submission, **posted)

    confirm(submission)
    stale = visit("submission-text", submission)
    reviews.release(submission=submission, by=teacher)
    refused = move(stale)
    assert "Not moved" in refused.text and Release.objects.get().submission.student == students[0]
    assert "Moved to Ben" in move(refused).text


def test_take_all_back_leaves_what_was_released_since(visit, assignment, students, teacher):
    old, again, new = essays = [make_assessed(assignment, student) for student in students]
    for essay in essays:
        confirm(essay)
    for essay in (old, again):
        reviews.release(submission=essay, by=teacher)
    seen = field(visit("assignment", assignment), "releases")
    for essay in (again, new):
        reviews.release(submission=essay, by=teacher)
    page = visit("withdraw-all", assignment, releases=seen)
    assert "Took back 1 release." in page.text and "can still see 2 released after" in page.text
    assert {release.submission for release in Release.objects.all()} == {again, new}
    visit("withdraw-all", assignment, releases=field(page, "releases"))
    assert not Release.objects.exists()
