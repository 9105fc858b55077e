import re

import pytest

from assignments.files import store_file
from grading.review.state import marking_of
from tests.making import ESSAY, confirm

pytestmark = pytest.mark.services


def test_hidden_names_stay_hidden_with_the_text_and_its_file(visit, submission):
    submission.filename = "Ana Rivera.txt"
    submission.original = store_file(name=submission.filename, data=ESSAY.encode())
    submission.save()
    submission.revisions.update(set_aside="Name: Ana Rivera")
    assert "Rivera" in visit("submission-text", submission).text
    visit("preferences", hide_names="on")
    assert "Rivera" not in visit("submission-text", submission).text
    assert re.search(r'"Student \d+\.txt"', visit("original", submission)["Content-Disposition"])


def test_a_second_correction_is_told_of_the_first(visit, submission):
    def correct(text, revision):
        return visit("submission-text", submission, action="correct", text=text, version=revision)

    correct("Theirs.", submission.revision_id)
    refusal = correct("Mine.", submission.revision_id)
    assert "corrected since you read it" in refusal.text and "Mine." in refusal.text
    assert marking_of(submission).submission.text == "Theirs."
    correct("Mine.", re.search(r'name="version" value="(\d+)"', refusal.text)[1])
    assert marking_of(submission).submission.text == "Mine."


def test_a_draft_is_not_deleted_under_marking_that_the_page_did_not_know_of(visit, submission):
    seen = visit("submission-text", submission).context["version"]
    confirm(submission)
    refusal = visit("submission-text", submission, action="delete", version=seen)
    assert "Nothing was deleted" in refusal.text
    gone = visit("submission-text", submission, action="delete", version=refusal.context["version"])
    assert "The essay was deleted" in gone.text
