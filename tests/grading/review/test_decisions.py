import re

import pytest

from grading.feedback.content import Edits
from grading.models import Release
from grading.review import services as reviews
from grading.review.state import released_feedback
from tests.making import confirm

pytestmark = pytest.mark.services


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
