import re

import pytest

from assignments.locks import lock_submission
from assignments.models import Submission
from grading.feedback.content import Edits
from grading.models import Release
from grading.review import services as reviews
from grading.review.state import marking_of, released_feedback
from tests.making import confirm, make_assessed, note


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


@pytest.mark.services
def test_release_all_sends_only_what_the_table_showed(visit, assignment, students, outsider):
    ana, ben, chloe = essays = [make_assessed(assignment, student) for student in students]
    confirm(ana)
    confirm(ben)
    offers = visit("assignment", assignment).context["offers"]
    reviews.save_edits(submission=ben, by=outsider, edits=Edits(comment="You have not underst"))
    confirm(chloe)
    assert "Held back 2 that changed" in visit("release-all", assignment, offers=offers).text
    assert [bool(marking_of(essay).release) for essay in essays] == [True, False, False]


def test_a_stale_page_does_not_release_what_a_colleague_took_back(visit, submission, outsider):
    confirm(submission)
    seen, offers = marking_of(submission).version, marking_of(submission).offer
    reviews.release(submission=submission, by=outsider)
    reviews.withdraw(submission=submission, by=outsider)
    assert "Not released. Outsider changed" in visit("release", submission, version=seen).text
    visit("release-all", submission.assignment, offers=offers)
    assert not Release.objects.exists()


def test_a_colleagues_unconfirmed_score_is_called_theirs(visit, save, submission, outsider):
    key = submission.assignment.version.rubric[0].key
    reviews.save_edits(submission=submission, by=outsider, edits=Edits(pending_scores={key: 1}))
    save(submission, changes=[{"change": "Comment", "value": "Mine"}])
    assert "The score Outsider chose" in visit("review", submission).text
    reply = save(submission, changes=[{"change": "ChooseScore", "key": key, "value": 2}])
    assert "The score you chose" in reply.json()["html"]


def test_a_conflict_shows_what_saving_on_top_would_replace(save, submission, outsider):
    theirs = Edits("Their comment", (note("Their note", 0, 7),))
    reviews.save_edits(submission=submission, by=outsider, edits=theirs)
    reply = save(submission, version=0, changes=[{"change": "Comment", "value": "Mine"}])
    assert (reply.status_code, reply.json()["replaced"]) == (409, ["Their comment"])


@pytest.mark.parametrize("action", ["review-save", "release", "withdraw"])
def test_an_essay_deleted_during_a_request_is_said_to_be(
    visit, save, submission, monkeypatch, action
):
    def deleted_first(pk):
        Submission.objects.filter(pk=pk).delete()
        return lock_submission(pk)

    confirm(submission)
    monkeypatch.setattr("grading.review.services.lock_submission", deleted_first)
    page = save(submission) if action == "review-save" else visit(action, submission, version=1)
    assert "This essay has been deleted" in page.text


def test_hidden_suggestions_stay_hidden_in_bulk_and_in_insights(visit, submission, assignment):
    def shown():
        [(_, columns)] = visit("insights", assignment).context["scores"]
        return bool(columns), "<strong>3</strong>" in visit("accept", assignment).text

    assert shown() == (True, True)
    visit("preferences", hide_suggestions="on")
    assert shown() == (False, False)
