from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse

from assignments.models import Assignment, Excusal
from tests.making import make_assessed

pytestmark = pytest.mark.services

FORM = {"csrfmiddlewaretoken": "as drawn once"}


def same_session(client):
    """A browser that never got the first answer's cookies."""
    twin = Client()
    twin.cookies["sessionid"] = client.cookies["sessionid"].value
    return twin


@pytest.mark.django_db(transaction=True)
def test_a_double_click_sets_one_assignment_and_a_fresh_form_another(owner_client, assignment):
    url = reverse("assign", args=[assignment.classroom_id])
    form = FORM | {"prompt": assignment.version.prompt_id, "student_drafts": 0}

    def send(_):
        with closing(connection):
            return same_session(owner_client).post(url, form).url

    with ThreadPoolExecutor(3) as threads:
        assert len(set(threads.map(send, range(3)))) == 1
    assert Assignment.objects.count() == 2
    owner_client.post(url, form | {"csrfmiddlewaretoken": "drawn again"})
    assert Assignment.objects.count() == 3


def test_the_second_sending_is_told_what_the_first_did_once(owner_client, assignment, students):
    for student in students:
        make_assessed(assignment, student)
    url = reverse("accept", args=[assignment.pk])
    form = FORM | {"offers": owner_client.get(url).context["offers"]}
    owner_client.post(url, form)
    for browser in (same_session(owner_client), owner_client):
        told = browser.post(url, form, follow=True).context["messages"]
        assert list(map(str, told)) == ["Accepted the suggestions for 3 essays."]


def test_a_change_can_be_undone_and_made_again_from_one_page(owner_client, assignment, students):
    url = reverse("excuse", args=[assignment.pk, students[0].pk])
    for excused in ("on", "off", "on"):
        owner_client.post(url, FORM | {"excused": excused})
    assert Excusal.objects.exists()
