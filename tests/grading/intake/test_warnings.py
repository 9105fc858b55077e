import pytest

from accounts.tokens import create_token
from grading.review.services import needs_a_look
from grading.review.state import marking_of
from tests.documents.building import docx, run
from tests.making import make_assessed
from tests.sending import essay, send

WHITE = docx(
    f"""<p>{run(essay(1))}{run(" Dams <b> help", '<color val="FFFFFF"/>')}</p>""".replace(
        "<b>", "&lt;b&gt;"
    )
)


@pytest.fixture
def warned(assignment):
    send(assignment, {"Ana Rivera.docx": WHITE})
    return assignment.submissions.get()


def test_the_teacher_is_told_of_unseen_text_until_they_have_checked_it(warned, visit):
    assert warned.text == essay(1)
    assert "was left out" in warned.upload_items.get().message
    assert "left out: “Dams &lt;b&gt; help”" in visit("review", warned).text
    checked = {"action": "correct", "text": warned.text, "version": warned.revision_id}
    visit("submission-text", warned, **checked)
    assert "left out" not in visit("review", warned).text


def test_the_api_gives_the_warnings(warned, teacher, client):
    token = create_token(user=teacher, name="Test")
    sent = client.get(f"/api/v1/submissions/{warned.pk}/", HTTP_AUTHORIZATION=f"Bearer {token}")
    assert sent.json()["warnings"] == warned.revision.warnings != []


def test_bulk_acceptance_leaves_out_an_essay_with_a_warning(assignment, students):
    submission = make_assessed(assignment, students[0])
    assert needs_a_look(marking_of(submission)) == ""
    submission.revisions.update(warnings=["Some letters could not be read."])
    assert needs_a_look(marking_of(submission)) == "text to check against the file"


def test_a_students_own_upload_shows_them_no_warning(assignment, students):
    upload = send(assignment, {"a.docx": WHITE}, student=students[0])
    assert upload.items.get().message == ""
    assert assignment.submissions.get().revision.warnings
