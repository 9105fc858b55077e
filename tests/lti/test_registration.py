import io
import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode

from accounts.models import Classroom
from lti import registration, rosters
from lti.keys import key_set
from lti.models import Platform, ToolKey
from sourcemark.backups.restoring import restore
from sourcemark.backups.writing import backup_chunks
from tests.lti.lms import CLIENT, DEPLOYMENT, REGISTRATION_TOKEN, TOOL


@pytest.fixture
def admin_client(client, admin):
    client.force_login(admin)
    return client


def opened_by(lms, path, token=REGISTRATION_TOKEN):
    asked = {"openid_configuration": f"{lms.url}/configuration", "registration_token": token}
    return f"{path}?{urlencode(asked)}"


@pytest.mark.parametrize("family", ["canvas"])
def test_canvas_registers_once_by_invitation_and_is_asked_for_names(lms):
    url, frame = opened_by(lms, registration.invite()), Client()
    assert frame.post(opened_by(lms, "/lti/register/guess/")).status_code == 400
    assert f"Connect Sourcemark to {lms.url}?" in frame.get(url).text
    assert lms.calls == []

    assert "add its deployment ID" in frame.post(url).text
    made = Platform.objects.get()
    assert (made.name, made.client_id, made.deployments, made.audience) == (
        "Canvas",
        CLIENT,
        [],
        "",
    )
    assert lms.tool[TOOL]["https://canvas.instructure.com/lti/privacy_level"] == "public"
    assert lms.tool[TOOL]["messages"][0]["placements"] == ["assignment_selection"]
    assert "has been used" in frame.post(url).text


def test_a_failed_registration_names_its_cause_and_can_be_tried_again(lms, client):
    path = registration.invite()
    assert "401: No registration token" in client.post(opened_by(lms, path, "wrong")).text
    lms.issuer = "https://canvas.instructure.com"
    assert "claims to be" in client.post(opened_by(lms, path)).text
    assert not Platform.objects.exists()
    lms.issuer = lms.url
    client.post(opened_by(lms, path))
    assert Platform.objects.get().deployments == [DEPLOYMENT]


def test_an_admin_registers_by_hand_and_allows_a_deployment(admin_client, platform, launch, lms):
    typed = {name: getattr(platform, name) for name in ("name", "issuer", "client_id")}
    typed |= {name: getattr(platform, name) for name in ("login_url", "token_url", "keys_url")}
    url = reverse("lti-platform-new")
    assert admin_client.post(url, typed).context["form"].non_field_errors()
    admin_client.post(reverse("lti-platform-remove", args=[platform.pk]))
    assert "not an https://" in admin_client.post(url, typed | {"keys_url": "lms.example"}).text
    admin_client.post(url, typed)

    assert "another deployment" in launch("1").text
    assert f"“{DEPLOYMENT}” was refused" in admin_client.get(reverse("lti-platforms")).text
    allow = reverse("lti-platform-allow", args=[Platform.objects.get().pk])
    admin_client.post(allow, {"deployment": DEPLOYMENT})
    assert "Welcome, Tess Okoro" in launch("1").text


def test_removing_a_platform_keeps_its_classes(admin_client, activity):
    admin_client.post(reverse("lti-platform-remove", args=[activity.course.platform_id]))
    assert Classroom.objects.get().students.count() == 3
    assert Classroom.objects.get().assignments.get() == activity.assignment


def test_a_rotated_key_signs_at_once_and_the_old_one_is_published_a_while(
    admin_client, activity, lms
):
    [old] = admin_client.get(reverse("lti-jwks")).json()["keys"]
    assert "d" not in old
    admin_client.post(reverse("lti-key-rotate"))
    [new] = [one for one in key_set()["keys"] if one != old]
    assert old in key_set()["keys"]
    ToolKey.objects.update(created_at=timezone.now() - timedelta(hours=2))
    lms.tool_keys = key_set()
    assert lms.tool_keys == {"keys": [new]}
    assert rosters.refresh(activity.course) == rosters.Changes(0, 0)


@pytest.mark.django_db(transaction=True)
def test_the_key_and_the_registration_survive_a_restore(activity, launch):
    before, backup = key_set(), b"".join(backup_chunks())
    ToolKey.objects.all().delete()
    restore(source=io.BytesIO(backup), replace=True)
    assert key_set() == before
    assert "Should the beavers stay?" in launch("2").text


def test_a_laptop_shows_none_of_it(admin_client, admin, assignment):
    assignment.classroom.teachers.add(admin)
    pages = [reverse(name) for name in ("teachers", "sign-in", "student-sign-in")]
    pages += [reverse("assignment", args=[assignment.pk])]
    pages += [reverse("roster", args=[assignment.classroom_id])]
    for url in pages:
        page = admin_client.get(url).text
        assert not any(word in page for word in ("/lms/", "/sso/", "gradebook</th>")), url


@pytest.mark.services
def test_a_stale_form_shows_a_colleagues_change_before_replacing_it(admin_client):
    urls = dict.fromkeys(["issuer", "login_url", "token_url", "keys_url"], "https://lms.example")
    typed = {"name": "Moodle", "client_id": "7", "deployments": "1", **urls}
    admin_client.post(reverse("lti-platform-new"), typed)
    url = reverse("lti-platform", args=[Platform.objects.get().pk])

    def version_on(page):
        return {"version": re.search(r'name="version" value="(\w+)"', page.text)[1]}

    typed |= version_on(admin_client.get(url))
    assert admin_client.post(url, typed | {"deployments": "1\n2"}).status_code == 302
    page = admin_client.post(url, typed | {"name": "Mine"})
    assert all(words in page.text for words in ("Not saved", "saved now: 1, 2", 'value="Mine"'))
    assert Platform.objects.values_list("name", "deployments").get() == ("Moodle", ["1", "2"])
    admin_client.post(url, typed | {"name": "Mine"} | version_on(page))
    assert Platform.objects.get().name == "Mine"
