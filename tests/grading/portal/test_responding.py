import io
import zipfile

import pytest
from django.test import Client
from django.urls import reverse

from grading.feedback.content import Edits
from grading.models import Reply, Tick
from grading.review import services as reviews
from sourcemark.privacy.erasure import erase_student
from sourcemark.privacy.export import export_student
from tests.making import ESSAY, confirm, make_assessed, make_assignment, note, student_user

EDITS = Edits(comment="A clear start.", annotations=(note("Who is everyone?", 95, 102),))


@pytest.fixture
def draft(classroom, students, teacher):
    draft = make_assessed(
        make_assignment(classroom, student_drafts=3), students[0], by_student=True
    )
    reviews.save_edits(submission=draft, by=teacher, edits=EDITS)
    confirm(draft, 2)
    reviews.release(submission=draft, by=teacher)
    return draft


@pytest.fixture
def ana(students):
    client = Client()
    client.force_login(student_user(students[0]))
    return client


def editor(client, draft):
    return client.get(reverse("my-writing", args=[draft.assignment_id]))


def reply(client, draft, thread, text, **fields):
    sent = {"key": thread.note.key, "text": text, "version": thread.version, **fields}
    return client.post(reverse("my-reply", args=[draft.pk]), sent)


def test_the_teacher_sees_the_reply_the_ticks_and_the_last_draft(ana, draft, owner_client):
    shown = editor(ana, draft).context
    reply(ana, draft, shown["threads"][1], "<i>The village</i>")
    first, second = (step.key for step in shown["latest"].feedback.steps[:2])
    for sent in ({"key": first, "done": 1}, {"key": second, "done": 1}, {"key": second}):
        ana.post(reverse("my-tick", args=[draft.pk]), sent)
    assert editor(ana, draft).context["ticked"] == {first}

    table = reverse("assignment", args=[draft.assignment_id])
    assert "New replies from" in owner_client.get(table).text
    again = make_assessed(draft.assignment, draft.student, f"{ESSAY} Some object.", by_student=True)
    page = owner_client.get(reverse("review", args=[again.pk])).text
    expected = (
        "&lt;i&gt;The village",
        "A clear start.",
        "you gave <strong>2",
        "Some object.</ins>",
    )
    assert [words for words in expected if words not in page] == []
    assert page.count("Ticked off") == 1
    assert "New replies from" not in owner_client.get(table).text
    assert "Who is everyone?" in editor(ana, draft).text


def test_a_reply_from_another_tab_is_not_replaced_unseen(ana, draft):
    thread = editor(ana, draft).context["threads"][0]
    reply(ana, draft, thread, "First")
    refused = reply(ana, draft, thread, "Second")
    assert (refused.status_code, Reply.objects.get().text) == (409, "First")
    version = reply(ana, draft, thread, "Second", version=refused.json()["version"]).json()
    assert Reply.objects.get().text == "Second"
    assert reply(ana, draft, thread, "x" * 1001, **version).status_code == 422
    reply(ana, draft, thread, " ", **version)
    assert not Reply.objects.exists()


def test_only_what_was_released_can_be_answered(ana, draft, teacher):
    thread = editor(ana, draft).context["threads"][0]
    reviews.withdraw(submission=draft, by=teacher)
    assert "A clear start." not in editor(ana, draft).text
    assert reply(ana, draft, thread, "Thanks").status_code == 422
    assert ana.post(reverse("my-tick", args=[draft.pk]), {"key": "x", "done": 1}).status_code == 422


def test_responses_are_exported_and_erased_with_their_student(ana, draft):
    shown, exported = editor(ana, draft).context, io.BytesIO()
    reply(ana, draft, shown["threads"][0], "Marmalade")
    tick = {"key": shown["latest"].feedback.steps[0].key, "done": 1}
    ana.post(reverse("my-tick", args=[draft.pk]), tick)
    export_student(draft.student, exported)
    records = zipfile.ZipFile(exported).read("records.json").decode()
    assert "Marmalade" in records and "grading.Tick" in records
    erase_student(student=draft.student)
    assert not Reply.objects.exists() and not Tick.objects.exists()
