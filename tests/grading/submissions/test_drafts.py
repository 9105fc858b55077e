import pytest
from django.urls import reverse

from grading.models import Review
from grading.overview.counts import tallies
from grading.review import services as reviews
from tests.making import confirm, make_assessed

pytestmark = pytest.mark.services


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
    page = visit("withdraw", submission, version=Review.objects.get(submission=submission).version)
    assert "still see your marking of draft 2" in page.text
    assert "Take all back" in visit("assignment", assignment).text
