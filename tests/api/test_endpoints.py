import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from rest_framework.throttling import UserRateThrottle

from assignments.files import store_file
from assignments.models import Prompt
from documents.pictures import Picture
from grading.setup.assigning import assign
from grading.submissions.pages import store_pages
from grading.submissions.services import Work, hand_in
from tests.making import ARTICLE, ESSAY, confirm, make_assessed, run_jobs

pytestmark = pytest.mark.services

V1 = "/api/v1/"


def test_the_schema_is_valid_and_has_no_gaps(client, db, tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yaml")
    paths = client.get(V1 + "schema/?format=json").json()["paths"]
    assert paths[V1 + "submissions/{submission_id}/review/"].keys() == {"get", "patch"}


def test_a_revoked_token_and_a_deactivated_teacher_are_refused(api_as, teacher, outsider):
    first, second = api_as(teacher), api_as(outsider)
    assert first.get(V1 + "classes/").status_code == 200
    teacher.tokens.all().delete()
    outsider.is_active = False
    outsider.save()
    assert [api.get(V1 + "classes/").status_code for api in (first, second)] == [401, 401]


def test_requests_are_throttled(api, monkeypatch):
    monkeypatch.setitem(UserRateThrottle.THROTTLE_RATES, "user", "2/minute")
    assert [api.get(V1 + "classes/").status_code for _ in range(3)] == [200, 200, 429]


def test_a_prompt_can_be_read_edited_and_sent_back(api, submission):
    [prompt] = api.get(V1 + "prompts/?search=beav").json()["results"]
    prompt["instructions"] = "Should they go?"
    edited = api.put(f"{V1}prompts/{prompt['id']}/", prompt).json()
    assert edited.pop("fingerprint") != prompt.pop("fingerprint")
    assert edited == {**prompt, "version": 2}


def test_a_published_prompt_is_read_but_not_changed_by_a_colleague(api_as, outsider, assignment):
    api, url = api_as(outsider), f"{V1}prompts/{assignment.version.prompt_id}/"
    assert api.get(V1 + "prompts/").json()["count"] == 0
    Prompt.objects.update(status=Prompt.Status.PUBLISHED)
    assert api.put(url, api.get(url).json()).status_code == 403


@pytest.mark.parametrize(
    "criterion, message",
    [
        ({"minimum": 4, "maximum": 0}, "must be above"),
        ({"minimum": 0, "maximum": 4, "levels": ["good"]}, "levels"),
        ({"minimum": 0, "maximum": 4, "wieght": 2}, "no such field"),
    ],
)
def test_a_bad_prompt_is_refused_with_the_cause(api, criterion, message):
    body = {"title": "T", "instructions": "I", "criteria": [{"name": "N", **criterion}]}
    response = api.post(V1 + "prompts/", body)
    assert response.status_code == 400
    assert message in response.text


def test_a_class_is_made_added_to_and_archived(api):
    made = api.post(V1 + "classes/", {"name": "8B", "students": [{"name": "Ana"}]}).json()
    url = f"{V1}classes/{made['id']}/"
    api.post(url + "students/", {"students": [{"name": "Ana"}, {"name": "Ben"}]})
    changed = api.patch(url, {"archived": True}).json()
    assert ([s["name"] for s in changed["students"]], changed["archived"]) == (["Ana", "Ben"], True)


def test_nothing_is_assigned_to_or_from_a_colleague(api_as, outsider, assignment):
    api = api_as(outsider)
    own = api.post(V1 + "classes/", {"name": "Mine"}).json()["id"]
    for classroom in (own, assignment.classroom_id):
        body = {"classroom": classroom, "prompt": assignment.version.prompt_id}
        assert api.post(V1 + "assignments/", body).status_code == 404
    assert api.get(V1 + "assignments/").json()["results"] == []


def test_a_change_to_an_assignment_leaves_its_other_settings(api, assignment):
    url = f"{V1}assignments/{assignment.pk}/"
    api.patch(url, {"student_drafts": 2})
    changed = api.patch(url, {"title": "Dams"}).json()
    assert (changed["title"], changed["student_drafts"]) == ("Dams", 2)


def test_an_upload_accounts_for_each_file(api, assignment):
    files = [SimpleUploadedFile("Ana Rivera.txt", ESSAY.encode()), SimpleUploadedFile("b.txt", b"")]
    url = f"{V1}assignments/{assignment.pk}/uploads/"
    accepted = api.post(url, {"files": files}, format="multipart")
    assert (accepted.status_code, accepted.json()["finished"]) == (202, False)
    run_jobs("reading")
    items = api.get(f"{V1}uploads/{accepted.json()['id']}/").json()["items"]
    assert [(item["name"], item["outcome"]) for item in items] == [
        ("Ana Rivera.txt", "added"),
        ("b.txt", "failed"),
    ]


def test_text_is_handed_in_corrected_and_deleted(api, assignment, students):
    body = {"student": students[0].pk, "text": "One.\r\nTwo."}
    made = api.post(f"{V1}assignments/{assignment.pk}/submissions/", body).json()
    assert (made["text"], made["status"], made["student_name"]) == (
        "One.\nTwo.",
        "waiting",
        "Ana Rivera",
    )
    url = f"{V1}submissions/{made['id']}/"
    assert api.get(url + "assessment/").status_code == 404
    assert api.put(url, {"text": "Three."}).json()["text"] == "Three."
    assert (api.delete(url).status_code, api.get(url).status_code) == (204, 404)


def test_submissions_come_in_pages_at_a_fixed_number_of_queries(api, assignment, students):
    for student in [*students, None]:
        make_assessed(assignment, student)
    api.get(V1 + "classes/")
    counts = []
    for size in (1, 4):
        with CaptureQueriesContext(connection) as queries:
            page = api.get(f"{V1}assignments/{assignment.pk}/submissions/?page_size={size}").json()
        counts.append(len(queries))
        assert (page["count"], len(page["results"])) == (4, size)
    assert counts[0] == counts[1]


def test_a_review_is_saved_whole_or_not_at_all(api, submission, assignment):
    url, key = f"{V1}submissions/{submission.pk}/review/", assignment.version.rubric[0].key
    assert api.patch(url, {"comment": "Lost", "scores": {key: 9}}).status_code == 400
    assert api.get(url).json()["comment"] == ""

    note = {"text": "Why?", "start": 0, "end": 7}
    saved = api.patch(url, {"version": 0, "notes": [note], "scores": {key: 2}}).json()
    assert (saved["confirmed"], saved["scores"], saved["notes"]) == (True, {key: 2}, [note])
    assert api.patch(url, saved).json() == saved
    assert api.patch(url, {"version": 0, "comment": "Stale"}).status_code == 409


def test_a_pinned_note_can_be_read_and_sent_back(api, submission):
    original = store_file(name="a.png", data=b"")
    store_pages([Picture(b"", 3, 4)], original=original, name="a", read={}, submission=submission)
    pin = {"page": submission.pages.get().pk, "x": 100, "y": 200}
    url = f"{V1}submissions/{submission.pk}/review/"
    saved = api.patch(url, {"notes": [{"text": "Here", "pin": pin}]}).json()
    assert saved["notes"][0]["pin"] == pin
    assert api.patch(url, saved).json() == saved


def test_release_follows_confirmation_and_can_be_taken_back(api, submission, assignment):
    url = f"{V1}submissions/{submission.pk}/release/"
    assert api.post(url).status_code == 400
    confirm(submission, 2)
    assert api.post(f"{V1}assignments/{assignment.pk}/release/").json() == {"released": 1}
    assert api.get(url).json()["levels"][0]["score"] == 2
    assert (api.delete(url).status_code, api.get(url).status_code) == (204, 404)


@pytest.mark.parametrize("name", ["steps", "evidence", "notes"])
def test_a_null_inside_a_list_is_refused(api, submission, name):
    response = api.patch(f"{V1}submissions/{submission.pk}/review/", {name: [None]}, format="json")
    assert (response.status_code, list(response.json())) == (400, [name])


def test_each_requirement_has_a_kind_a_verdict_and_its_places(api, classroom, students):
    asked = [{"text": "Use two details."}, {"text": "Write 50 words.", "kind": "teacher"}]
    prompt = {"title": "T", "instructions": "Why?", "articles": [{"text": ARTICLE}]}
    prompt |= {"requirements": asked, "criteria": [{"name": "All", "minimum": 0, "maximum": 4}]}
    made = api.post("/api/v1/prompts/", prompt).json()
    assert [one["kind"] for one in made["requirements"]] == ["evidence", "teacher"]
    assignment = assign(
        classroom=classroom, prompt=Prompt.objects.get(), by=classroom.teachers.get()
    )
    text = "Frogs and dragonflies breed there now. Farmers lost nine fields to the new ponds."
    essay = hand_in(assignment=assignment, student=students[0], work=Work(text))
    run_jobs()

    found = api.get(f"/api/v1/submissions/{essay.pk}/assessment/").json()
    assert [one["mismatch"] for one in found["evidence"]] == [False, True]
    details, left = found["requirements"]
    assert (details["met"], details["spans"]) == ("partly", [{"start": 0, "end": 38}])
    assert details["note"].startswith("1 of 2 details")
    assert (left["kind"], left["met"]) == ("teacher", "unread")
