"""A row in the table of kinds is all that the pages, the exports and the API need."""

import json

import pytest
from django.urls import reverse
from pypdfium2 import PdfDocument

from accounts.tokens import create_token
from grading.exports.pdf.files import ClassPdf
from grading.feedback.annotations import Annotation
from grading.feedback.kinds import KINDS, Audience, Kind, Layer, Style
from grading.feedback.plain_text import feedback_text
from grading.review.services import release
from grading.review.state import marking_of, released_feedback
from mlcore.findings import Element, Part
from tests.making import confirm, make_assessed, student_user

SAID = "Say who thinks so."


@pytest.fixture
def add_kind(monkeypatch):
    def add(audience):
        hedge = Annotation("hedge", 2, 7, SAID)
        row = ("h", "Hedge {n}", "Hedges", Style.WAVY, Layer.LANGUAGE, audience)
        monkeypatch.setitem(KINDS, "hedge", Kind(*row, found=lambda findings: [hedge]))

    return add


@pytest.fixture
def draft(assignment, students):
    return make_assessed(assignment, students[0], by_student=True)


@pytest.mark.parametrize(
    ("audience", "seen"),
    [
        (Audience.STUDENT, [True, True]),
        (Audience.RELEASED, [False, True]),
        (Audience.TEACHER, [False, False]),
    ],
)
def test_a_kind_is_shown_to_its_audience_alone(add_kind, audience, seen, draft, teacher, client):
    def shown(user, page, *ids):
        client.force_login(user)
        html = client.get(reverse(page, args=ids), follow=True).text
        assert (SAID in html) == ('data-label="Hedge 1"' in html)
        return SAID in html

    add_kind(audience)
    student = student_user(draft.student)
    before = shown(student, "my-assignment", draft.assignment_id)
    confirm(draft)
    given = released_feedback(release(submission=draft, by=teacher))
    assert [before, shown(student, "my-assignment", draft.assignment_id)] == seen
    assert (f"Hedges\n1. {SAID} (“think”)" in feedback_text(given)) == seen[1]
    assert shown(teacher, "review-preview", draft.pk) == seen[1]
    assert shown(teacher, "review", draft.pk)


def test_a_kind_reaches_the_pdf_and_the_api(add_kind, draft, teacher, owner_client):
    add_kind(Audience.STUDENT)
    confirm(draft)
    [pdf] = ClassPdf(draft.assignment)
    assert SAID in "".join(page.get_textpage().get_text_range() for page in PdfDocument(pdf))
    headers = {"Authorization": f"Bearer {create_token(user=teacher, name='test')}"}
    found = owner_client.get(f"/api/v1/submissions/{draft.pk}/assessment/", headers=headers).json()
    assert [one["text"] for one in found["annotations"] if one["kind"] == "hedge"] == [SAID]


def test_a_teacher_can_remove_any_kind_that_the_models_find(assignment, students, owner_client):
    parts = (Element(Part.POSITION, 0, 32, 0.9), Element(Part.SUPPORT, 33, 92, 0.9))
    essay = make_assessed(assignment, students[0], elements=parts)

    def left_after(**change):
        body = {"version": marking_of(essay).version, "revision": essay.revision_id}
        body["changes"] = [{**change, "value": "element"}]
        owner_client.post(
            reverse("review-save", args=[essay.pk]), json.dumps(body), "application/json"
        )
        return [one.code for one in marking_of(essay).feedback().of("element")]

    assert left_after(change="RemoveMark", start=0, end=32) == ["support"]
    assert left_after(change="Restore") == ["position", "support"]
