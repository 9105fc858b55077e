"""Writes that name no version, and scores that nobody has thought about."""

import pytest
from django.urls import reverse

from grading.models import Release, Score
from grading.review.state import marking_of


@pytest.fixture
def colleague(api_as, classroom, outsider):
    classroom.teachers.add(outsider)
    return api_as(outsider)


@pytest.fixture
def url(submission):
    return f"/api/v1/submissions/{submission.pk}/"


@pytest.fixture
def key(assignment):
    return assignment.version.rubric[0].key


def test_with_no_version_a_colleagues_work_is_added_to_but_not_replaced(api, colleague, url, key):
    def patch(client, **body):
        return client.patch(url + "review/", body).status_code

    theirs = {"text": "Theirs", "start": 0, "end": 7}
    assert patch(colleague, comment="Theirs", notes=[theirs]) == 200
    assert patch(api, scores={key: 1}, notes=[theirs, {"text": "Mine"}]) == 200
    assert patch(api, scores={key: 2}) == 200
    assert [
        patch(api, comment="Mine"),
        patch(api, notes=[]),
        patch(colleague, scores={key: 4}),
    ] == [409] * 3
    assert patch(api, comment="Mine", version=api.get(url + "review/").json()["version"]) == 200


@pytest.mark.services
def test_with_no_version_a_colleagues_taking_back_and_correction_stand(
    api, colleague, url, key, assignment
):
    api.patch(url + "review/", {"scores": {key: 2}})
    api.post(url + "release/")
    colleague.delete(url + "release/")
    assert api.post(url + "release/").status_code == 409
    assert api.post(f"/api/v1/assignments/{assignment.pk}/release/").json() == {"released": 0}
    api.post(url + "release/", {"version": api.get(url + "review/").json()["version"]})
    assert Release.objects.exists() and api.post(url + "release/").status_code == 200

    version = colleague.put(url, {"text": "Their text."}).json()["version"]
    assert api.put(url, {"text": "My text."}).status_code == 409
    assert api.put(url, {"text": "My text.", "version": version}).json()["text"] == "My text."


@pytest.mark.parametrize(
    ("opened", "score", "how"), [(False, 3, "bulk"), (False, 2, "teacher"), (True, 3, "teacher")]
)
def test_an_unread_echo_of_the_suggestion_is_accepted_in_bulk(
    api, owner_client, submission, url, key, opened, score, how
):
    if opened:
        owner_client.get(reverse("review", args=[submission.pk]))
    for _ in range(2):
        assert api.patch(url + "review/", {"scores": {key: score}}).json()["confirmed"]
    assert Score.objects.get().how == how


def test_true_is_no_score(api, owner_client, submission, url, key):
    assert api.patch(url + "review/", {"scores": {key: True}}).status_code == 400
    body = {"version": 0, "revision": submission.revision_id, "confirm": {"scores": {key: True}}}
    reply = owner_client.post(
        reverse("review-save", args=[submission.pk]), body, "application/json"
    )
    assert reply.status_code == 400 and not Score.objects.exists()


def test_a_review_sent_back_as_it_was_read_changes_nothing(api, owner_client, submission, url):
    step = marking_of(submission).feedback().steps[1]
    body = {"version": 0, "revision": submission.revision_id}
    body["changes"] = [{"change": "Step", "key": step.topic, "value": "Quote the farmers."}]
    owner_client.post(reverse("review-save", args=[submission.pk]), body, "application/json")
    read = api.get(url + "review/").json()
    assert [one["code"] for one in read["steps"]] == ["meet_requirement", "add_evidence"]
    assert api.patch(url + "review/", read).json() == read
