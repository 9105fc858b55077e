"""Every page, sent nonsense by someone who is allowed there, answers without crashing."""

import re

import pytest
from django.db import transaction
from django.urls import reverse

from grading.models import Upload
from tests.making import student_user
from tests.test_access import routes

pytestmark = pytest.mark.services

HUGE = "9" * 30
FIELDS = (
    "q grade show version page route prompt points number paper action text student criterion use "
    "classroom offers back title due_at student_drafts used to waived turn directions paths name "
    "names colleague purpose status score_from words_to students sort point trial essay"
)


@pytest.fixture
def addresses(assignment, submission):
    assignment.student_drafts = 3
    assignment.save()
    ids = {
        "classroom_id": assignment.classroom_id,
        "assignment_id": assignment.pk,
        "student_id": submission.student_id,
        "submission_id": submission.pk,
        "prompt_id": assignment.version.prompt_id,
        "upload_id": Upload.objects.create(assignment=assignment).pk,
    }
    apps = ("accounts.", "assignments.", "grading.")
    pages = [route for route, view in routes() if view.__module__.startswith(apps)]
    pages.remove(reverse("sign-out")[1:])
    return lambda known: [
        "/" + re.sub(r"<\w+:(\w+)>", lambda m: str(ids.get(m[1], 0) if known else HUGE), page)
        for page in pages
    ]


@pytest.mark.parametrize("value", [None, "a\0b", HUGE, "nan"])
def test_no_page_crashes(client, teacher, submission, addresses, value):
    """With no value it is the ids in the address that are out of range."""
    data = dict.fromkeys(FIELDS.split(), value or "") | {"button": f"raise criterion {HUGE}"}
    client.raise_request_exception, crashed = False, []
    for user in (teacher, student_user(submission.student)):
        client.force_login(user)
        for address in addresses(known=value is not None):
            if address.startswith("/my/") != user.is_student:
                continue
            for send in (client.get, client.post):
                with transaction.atomic():
                    if send(address, data).status_code == 500:
                        crashed.append(f"{send.__name__} {address}")
                    transaction.set_rollback(True)
    assert crashed == []
