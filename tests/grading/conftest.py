import json

import pytest
from django.urls import reverse

from grading.review.state import marking_of


@pytest.fixture
def visit(owner_client):
    """Opens a page as the teacher, or posts to it and follows the redirect."""

    def go(route, *rows, **posted):
        url = reverse(route, args=[row.pk for row in rows])
        return owner_client.post(url, posted, follow=True) if posted else owner_client.get(url)

    return go


@pytest.fixture
def save(owner_client):
    """Posts what an up-to-date review page would."""

    def post(submission, **fields):
        body = {"version": marking_of(submission).version, "revision": submission.revision_id}
        url = reverse("review-save", args=[submission.pk])
        return owner_client.post(url, json.dumps(body | fields), content_type="application/json")

    return post
