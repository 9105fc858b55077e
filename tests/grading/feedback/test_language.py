"""Who sees which language marks."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from accounts.tokens import create_token
from assignments.models import Revision
from grading.feedback.kinds import Audience
from grading.review.services import release
from grading.review.state import marking_of
from mlcore.findings import LanguageMark, Slip
from tests.making import confirm, make_assessed

TEXT = "i saw aa bb cc dd ee ff gg. Then i went, and i saw gg. They was there."
SLIPS = {
    r"\bi\b": (Slip.CAPITALS, "Capital.", "I"),
    r"\b(\w)\1\b": (Slip.SPELLING, "Spelling.", None),
    "was": (Slip.GRAMMAR, "Verb.", "were"),
}


@pytest.fixture
def essay(assignment, students):
    marks = [LanguageMark(*m.span(), *SLIPS[p]) for p in SLIPS for m in re.finditer(p, TEXT)]
    marks.sort(key=lambda mark: mark.start)
    return make_assessed(assignment, students[0], TEXT, language=tuple(marks))


def seen(essay, audience=Audience.RELEASED):
    essay.assignment.refresh_from_db()
    feedback = marking_of(essay).feedback(audience)
    return [(feedback.words(mark), mark.quote) for mark in feedback.of("language")]


def test_a_student_sees_a_few_by_kind_with_the_most_repeated_first(essay):
    assert [words for words, _ in seen(essay)] == ["gg", "aa", "bb", "cc", "i", "was"]
    marks = marking_of(essay).automatic_feedback().of("language")
    assert (marks[0].text, marks[4].text) == (
        "Spelling. I found this twice.",
        "Capital. I found this 3 times.",
    )
    assert len(seen(essay, Audience.TEACHER)) == 12


def test_the_teacher_shows_all_or_dismisses_one_or_a_kind(essay, owner_client):
    def send(change, value, **span):
        changes = [{"change": change, "value": value, **span}]
        body = {"version": marking_of(essay).version, "revision": essay.revision_id}
        url = reverse("review-save", args=[essay.pk])
        reply = owner_client.post(url, body | {"changes": changes}, content_type="application/json")
        assert reply.status_code == 200

    send("ShowAllLanguage", "true")
    assert len(seen(essay)) == 12
    send("DismissLanguage", "spelling")
    send("RemoveMark", "language", start=0, end=1)
    assert seen(essay) == [("i", "I"), ("i", "I"), ("was", "were")]
    send("Restore", "language")
    assert len(seen(essay)) == 12


def test_corrections_can_be_left_for_the_student_to_find(essay, owner_client, teacher):
    confirm(essay)
    release(submission=essay, by=teacher)
    url = reverse("assignment-language", args=[essay.assignment_id])
    owner_client.post(url, {"showing": "hints"})
    assert ("was", "") in seen(essay) and ("was", "were") in seen(essay, Audience.TEACHER)
    assert marking_of(essay).to_release


@pytest.mark.parametrize("why", ["assignment", "student", "picture"])
def test_no_marks_and_no_advice_about_them(essay, owner_client, why):
    assert "fix_language" in [step.code for step in marking_of(essay).feedback().steps]
    if why == "picture":
        Revision.objects.update(ocr=True)
    else:
        pk = getattr(essay, f"{why}_id")
        owner_client.post(reverse(f"{why}-language", args=[pk]), {"showing": "off", "turn": "off"})
    assert seen(essay) == seen(essay, Audience.TEACHER) == []
    assert "fix_language" not in [step.code for step in marking_of(essay).feedback().steps]
    assert why in marking_of(essay).why_no_language


def test_the_api_has_the_marks_and_every_control(essay, teacher):
    client = Client(headers={"Authorization": f"Bearer {create_token(user=teacher, name='T')}"})

    def patch(route, **body):
        return client.patch(f"/api/v1/{route}/", body, content_type="application/json").json()

    found = client.get(f"/api/v1/submissions/{essay.pk}/assessment/").json()["language"]
    assert found[:2] == [
        {"start": 0, "end": 1, "kind": "capitals", "message": "Capital.", "correction": "I"},
        {"start": 6, "end": 8, "kind": "spelling", "message": "Spelling.", "correction": None},
    ]
    assert patch(f"submissions/{essay.pk}/review", language=found[:2])["language"] == found[:2]
    assert patch(f"assignments/{essay.assignment_id}", language_marks="hints")["language_marks"]
    assert seen(essay) == [("i", ""), ("aa", "")]
    assert patch(f"students/{essay.student_id}", language_marks=False)["language_marks"] is False
    assert seen(essay) == []
