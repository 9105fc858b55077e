from dataclasses import replace

import pytest
from django.urls import reverse

from assignments.library import publish, retire
from assignments.models import Prompt
from assignments.prompts import create_prompt, edit_prompt
from tests.making import SPEC

pytestmark = pytest.mark.services


def titles(client, **query):
    return [prompt.title for prompt in client.get(reverse("prompts"), query).context["page"]]


@pytest.fixture
def shared(admin):
    spec = replace(SPEC, title="Shared", grade_level="Year 8", instructions="Discuss otters.")
    prompt = create_prompt(owner=admin, spec=spec)
    publish(prompt=prompt)
    return prompt


def test_a_teacher_finds_their_own_and_published_prompts(owner_client, teacher, outsider, shared):
    create_prompt(owner=teacher, spec=SPEC)
    theirs = create_prompt(owner=outsider, spec=replace(SPEC, title="Secret"))
    assert titles(owner_client) == ["Beavers", "Shared"]
    assert titles(owner_client, show="mine") == ["Beavers"]
    assert titles(owner_client, grade="Year 8") == ["Shared"]
    assert titles(owner_client, q="OTTERS\0 counterargument") == ["Shared"]
    assert titles(owner_client, q="%") == []
    create_prompt(owner=teacher, spec=replace(SPEC, title="L'Étranger de Camus"))
    for typed in ("l’étranger", "camus ETRANGER"):
        assert titles(owner_client, q=typed) == ["L'Étranger de Camus"]
    for route in ("prompt", "prompt-edit", "prompt-export"):
        assert owner_client.get(reverse(route, args=[theirs.pk])).status_code == 404


def test_only_admins_change_the_shared_library(owner_client, shared):
    for route in ("edit", "delete", "publish", "retire", "pool"):
        assert owner_client.post(reverse(f"prompt-{route}", args=[shared.pk])).status_code == 403


def test_an_admin_publishes_and_retires(client, admin, assignment, outsider):
    prompt = assignment.version.prompt
    for route, seen in (("prompt-publish", ["Beavers"]), ("prompt-retire", [])):
        client.force_login(admin)
        client.post(reverse(route, args=[prompt.pk]))
        client.force_login(outsider)
        assert titles(client) == seen
    client.force_login(assignment.teacher)
    assert titles(client, show="retired") == ["Beavers"]


def test_a_copy_of_any_version_is_the_teachers_own(client, outsider, submission):
    prompt = submission.assignment.version.prompt
    edit_prompt(prompt=prompt, spec=replace(SPEC, instructions="Changed."))
    publish(prompt=prompt)
    client.force_login(outsider)
    page = client.get(reverse("prompt", args=[prompt.pk]), {"version": 1})
    assert "This is an earlier version" in page.text
    client.post(reverse("prompt-copy", args=[prompt.pk]) + "?version=1")
    copy = outsider.prompts.get()
    assert (copy.title, copy.status) == ("Beavers (copy)", Prompt.Status.PRIVATE)
    assert copy.latest.instructions == SPEC.instructions


def test_only_an_unused_prompt_is_deleted(owner_client, teacher, assignment):
    used, unused = assignment.version.prompt, create_prompt(owner=teacher, spec=SPEC)
    owner_client.post(reverse("prompt-delete", args=[unused.pk]))
    page = owner_client.post(reverse("prompt-delete", args=[used.pk]), follow=True)
    assert "cannot be deleted" in page.text
    assert list(Prompt.objects.all()) == [used]


def test_a_retired_prompt_offers_no_way_to_set_it(owner_client, assignment):
    retire(prompt=assignment.version.prompt)
    page = owner_client.get(reverse("prompt", args=[assignment.version.prompt_id]))
    assert "Copy it to use it again" in page.text
    assert "Set for" not in page.text
