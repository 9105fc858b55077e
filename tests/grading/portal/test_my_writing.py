from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from accounts.errors import Refused
from grading.models import Job, Lane
from grading.portal.writing import hand_in_text
from tests.making import ESSAY, make_assignment, make_class, run_jobs, student_user


@pytest.fixture(autouse=True)
def ana(client, students):
    client.force_login(student_user(students[0]))
    return students[0]


@pytest.fixture
def assignment(classroom):
    return make_assignment(classroom, student_drafts=2)


def write(client, assignment, text, used=0, **fields):
    url = reverse("my-writing", args=[assignment.pk])
    return client.post(url, {"text": text, "used": used, **fields}, follow=True)


def upload(client, assignment, data, used=0):
    sent = {"file": SimpleUploadedFile("essay.txt", data), "used": used}
    return client.post(reverse("my-upload", args=[assignment.pk]), sent, follow=True)


def in_editor(client, assignment):
    return client.get(reverse("my-writing", args=[assignment.pk])).context["text"]


def test_a_draft_goes_ahead_of_bulk_work_and_starts_the_next(client, assignment):
    assignment.due_at = timezone.now() - timedelta(hours=1)
    assignment.save()
    assert "I’m reading it now" in write(client, assignment, "One.\r\nTwo.").text
    draft = assignment.submissions.get()
    assert draft.by_student and draft.late
    assert Job.objects.get(kind="assess").lane == Lane.DRAFTS
    assert in_editor(client, assignment) == draft.text


@pytest.mark.services
def test_autosave_keeps_text_for_its_writer_alone(client, assignment, students):
    url = reverse("my-autosave", args=[assignment.pk])
    assert client.post(url, {"text": "\r\nHalf a </textarea> th"}).status_code == 200
    assert client.post(url, {"text": "x" * 100_001}).status_code == 422
    assert in_editor(client, assignment) == "\nHalf a </textarea> th"
    assert not assignment.submissions.exists()
    client.force_login(student_user(students[1]))
    assert in_editor(client, assignment) == ""


def test_a_stale_tab_replaces_nothing_until_it_has_been_shown(client, assignment):
    def autosave(text, version):
        return client.post(
            reverse("my-autosave", args=[assignment.pk]), {"text": text, "version": version}
        )

    on_phone = autosave("Three short words", "").json()["version"]
    autosave(ESSAY, on_phone)
    refused = autosave("Three other words", on_phone)
    assert (refused.status_code, refused.json()["other"]) == (409, ESSAY)
    for button in ({"save": ""}, {}):
        page = write(client, assignment, "Three other words", version=on_phone, **button)
        assert (page.context["text"], page.context["other"]) == ("Three other words", ESSAY)
    assert in_editor(client, assignment) == ESSAY and not assignment.submissions.exists()
    assert autosave(ESSAY, on_phone).status_code == 200  # its answer was lost, and it is sent again
    autosave("Chosen", refused.json()["version"])
    assert in_editor(client, assignment) == "Chosen"


def test_a_double_click_uses_one_draft(client, assignment):
    write(client, assignment, ESSAY)
    assert "notice error" not in write(client, assignment, ESSAY).text
    assert assignment.submissions.count() == 1


@pytest.mark.django_db(transaction=True)
@pytest.mark.services
def test_drafts_sent_at_the_same_moment_use_one(assignment, ana):
    def send(n):
        with closing(connection), suppress(Refused):
            hand_in_text(assignment=assignment, student=ana, text=f"Try {n}.", used=0)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(send, range(4)))
    assert assignment.submissions.count() == 1


@pytest.mark.parametrize(
    ("text", "used", "message"),
    [
        (" ", 1, "empty"),
        ("word " * 10_001, 1, "at most 50,000"),
        (ESSAY, 1, "same as your last draft"),
        ("From an old tab.", 0, "just handed in another"),
        ("Fine.", "", "out of date"),
    ],
    ids=["empty", "long", "same", "stale", "broken"],
)
@pytest.mark.services
def test_a_refused_draft_costs_nothing_and_keeps_its_text(client, assignment, text, used, message):
    write(client, assignment, ESSAY)
    response = write(client, assignment, text, used)
    assert message in response.text
    assert response.context["text"] == text
    assert assignment.submissions.count() == 1


def test_the_number_of_drafts_holds_whatever_the_form_says(client, assignment):
    write(client, assignment, "First.")
    write(client, assignment, "Second.", 1)
    assert "any more drafts" in write(client, assignment, "Third.", 99).text
    assert "any more drafts" in upload(client, assignment, b"Third.", 99).text
    assert (assignment.submissions.count(), assignment.uploads.count()) == (2, 0)


def test_closed_tasks_and_other_classes_take_nothing(client, classroom, assignment, outsider):
    closed = make_assignment(classroom)
    foreign = make_assignment(make_class(outsider), student_drafts=2)
    assert "any more drafts" in write(client, closed, ESSAY).text
    assert write(client, foreign, ESSAY).status_code == 404
    classroom.archived = True
    classroom.save()
    assert "any more drafts" in write(client, assignment, ESSAY).text
    assert not Job.objects.filter(kind="assess").exists()


@pytest.mark.services
def test_a_file_is_read_by_the_worker_once_and_is_always_the_senders(client, assignment, ana):
    data = f"Name: Ben O'Neil\n\n{ESSAY}".encode()
    assert "I’m reading your file" in upload(client, assignment, data).text
    upload(client, assignment, data)
    write(client, assignment, "While it is being read.")
    run_jobs(Lane.READING)
    upload(client, assignment, data)
    draft = assignment.submissions.get()
    assert (draft.student, draft.by_student, draft.text) == (ana, True, ESSAY)
    assert assignment.uploads.count() == 1


def test_an_unreadable_file_is_explained_and_uses_no_draft(client, assignment):
    upload(client, assignment, b"%PDF-1.4 cut short")
    run_jobs(Lane.READING)
    page = client.get(reverse("my-writing", args=[assignment.pk])).text
    assert "I couldn’t read your file" in page
    assert "2 drafts left" in page
    assert "couldn’t read" not in write(client, assignment, ESSAY).text


def test_a_file_handed_in_takes_the_editor_and_earlier_typing_is_shown_beside(client, assignment):
    autosave = reverse("my-autosave", args=[assignment.pk])
    client.post(autosave, {"text": "A false start"})
    upload(client, assignment, ESSAY.encode())
    run_jobs(Lane.READING)
    page = client.get(reverse("my-writing", args=[assignment.pk]))
    assert (page.context["text"], "A false start" in page.text) == (ESSAY, True)
    refusal = write(client, assignment, ESSAY, used=1).text  # the same as the file
    assert ("A false start" in refusal, "data-unsaved" in refusal) == (True, False)
    client.post(autosave, {"text": "A new start", "version": page.context["version"]})
    assert in_editor(client, assignment) == "A new start"


def test_a_closed_task_is_not_to_do(client, assignment, classroom):
    classroom.archived = True
    classroom.save()
    page = client.get(reverse("my-work")).text
    assert ("Closed" in page, "To do" in page) == (True, False)


def test_a_signed_out_student_is_asked_for_their_code(client):
    client.logout()
    assert client.get("/my/").url == reverse("student-sign-in") + "?next=/my/"
