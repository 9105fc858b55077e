"""Stale writes to rubrics, prompts and assignments."""

import pytest

from accounts.models import Role
from assignments.models import Prompt
from assignments.prompts import create_prompt
from tests.making import SPEC, make_user

pytestmark = pytest.mark.services

RUBRIC = {"name": "Mine", "criteria": [{"name": "Ideas", "minimum": 0, "maximum": 4}]}


@pytest.fixture
def admins(api_as):
    return [api_as(make_user(name, Role.ADMIN)) for name in ("first", "second")]


def test_a_rubric_needs_its_version_where_someone_else_may_have_saved_it(api, admins):
    url = f"/api/v1/rubrics/{api.post('/api/v1/rubrics/', RUBRIC).json()['id']}/"

    def put(client, **body):
        return client.put(url, RUBRIC | body).status_code

    assert [put(api), put(api, shared=True)] == [200, 200]
    assert [put(admins[0]), put(admins[0], name="Theirs", version=3)] == [409, 200]
    assert [put(api), put(api, version=3)] == [409, 409]
    assert api.get(url).json()["name"] == "Theirs"
    assert put(api, version=4) == 200
    deleted = [admins[0].delete(url + query) for query in ("", "?version=4", "?version=5")]
    assert [one.status_code for one in deleted] == [409, 409, 204]


def test_a_stale_prompt_is_refused_though_the_edit_made_no_version(api, admins, teacher):
    first, second = api, admins[0]
    url = f"/api/v1/prompts/{create_prompt(owner=teacher, spec=SPEC).pk}/"
    read = first.get(url).json()
    theirs = second.put(url, read | {"instructions": "Theirs."}).json()
    assert theirs["version"] == read["version"]
    assert first.put(url, read | {"replaces": read["fingerprint"]}).status_code == 409
    assert first.get(url).json() == theirs
    assert first.put(url, read | {"replaces": theirs["fingerprint"]}).status_code == 200


def test_a_prompts_version_is_checked_for_all_but_its_sole_owner(api, admins, submission):
    url = f"/api/v1/prompts/{submission.assignment.version.prompt_id}/"
    read = api.get(url).json()
    for wording in ("One.", "Two."):
        saved = api.put(url, read | {"instructions": wording}).json()
        assert (saved["version"], saved["instructions"]) == (2, wording)
    assert admins[0].put(url, read).status_code == 409
    Prompt.objects.update(status=Prompt.Status.PUBLISHED)
    assert admins[0].put(url, read).status_code == 409
    assert admins[0].put(url, api.get(url).json()).status_code == 200


@pytest.mark.parametrize("change", [{"title": "Theirs"}, {"instructions": "Theirs."}])
def test_a_colleagues_edit_to_a_prompt_is_replaced_only_once_read(api, admins, teacher, change):
    url = f"/api/v1/prompts/{create_prompt(owner=teacher, spec=SPEC).pk}/"
    read = api.get(url).json()
    bare = {name: read[name] for name in ("title", "instructions", "criteria")}
    theirs = admins[0].put(url, bare | change).json()
    assert [api.put(url, body).status_code for body in (bare, read)] == [409, 409]
    assert api.get(url).json() == theirs
    assert api.put(url, theirs | {"title": "Mine"}).status_code == 200
    assert api.put(url, bare).status_code == 200


@pytest.mark.parametrize(
    "name, theirs, mine", [("title", "Theirs", "Mine"), ("language_marks", "off", "hints")]
)
def test_with_no_version_a_colleagues_setting_stands_and_the_others_can_change(
    api, api_as, assignment, outsider, name, theirs, mine
):
    assignment.classroom.teachers.add(outsider)
    url = f"/api/v1/assignments/{assignment.pk}/"
    assert api_as(outsider).patch(url, {name: theirs}).status_code == 200
    assert api.patch(url, {name: theirs, "student_drafts": 2}).status_code == 200
    assert api.patch(url, {name: mine}).status_code == 409
    read = api.get(url).json()
    assert (read[name], read["student_drafts"]) == (theirs, 2)
    assert api.patch(url, {name: mine, "version": read["version"]}).status_code == 200
    assert api.patch(url, {name: theirs}).status_code == 200


@pytest.mark.parametrize("change", [{"title": "Theirs"}, {"language_marks": "off"}])
def test_a_stale_change_to_an_assignment_is_refused(api, assignment, change):
    url = f"/api/v1/assignments/{assignment.pk}/"
    seen = api.get(url).json()["version"]
    theirs = api.patch(url, change | {"version": seen}).json()
    mine = {"title": "Mine", "language_marks": "hints"}
    assert api.patch(url, mine | {"version": seen}).status_code == 409
    assert api.get(url).json() == theirs
    assert api.patch(url, mine | {"version": theirs["version"]}).json()["title"] == "Mine"
