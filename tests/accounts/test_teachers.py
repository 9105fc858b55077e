import re
import smtplib

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts import links, staff
from accounts.errors import Refused
from accounts.models import Link, Role, User
from accounts.tokens import create_token, user_for_token
from sourcemark.commands import reset_link
from tests.making import PASSWORD, make_user

pytestmark = pytest.mark.services

NEW = {"password": "otters hold hands", "again": "otters hold hands"}
INVITED = {"name": "Dana Whit", "username": "dana", "email": "dana@school.example"}


@pytest.fixture
def admin_client(admin):
    client = Client()
    client.force_login(admin)
    return client


@pytest.fixture
def email(settings):
    settings.EMAIL_URL, settings.PUBLIC_URL = "memorymail://", "https://essays.example"


def link_in(text):
    return re.search(r"/welcome/[\w-]+/", text)[0]


def make(client, user, what):
    return client.post(reverse("teacher-access", args=[user.pk]), {"make": what})


def test_the_first_link_makes_one_admin_and_then_no_link_does(client, db):
    path, spare = links.first_admin_path(), links.first_admin_path()
    assert path.split("/")[2] not in str(list(Link.objects.values()))
    assert "too common" in client.post(path, {**INVITED, "password": "password"}).text
    assert "not the same" in client.post(path, {**INVITED, **NEW, "again": "other"}).text
    assert client.post(path, {**INVITED, **NEW}).url == "/"

    user = get_user(client)
    assert (user.role, user.is_staff, user.is_superuser) == (Role.ADMIN, True, True)
    assert links.first_admin_path() is None
    assert [Client().get(used).status_code for used in (path, spare)] == [404, 404]


def test_without_email_an_invitation_is_shown_and_works_once(admin_client, client):
    path = link_in(admin_client.post(reverse("teachers"), INVITED).text)
    client.post(path, NEW)
    assert (get_user(client).username, get_user(client).role) == ("dana", Role.TEACHER)
    assert Client().post(path, NEW).status_code == 404


def test_with_email_an_invitation_is_sent(admin_client, email, mailoutbox):
    response = admin_client.post(reverse("teachers"), INVITED, follow=True)
    assert "/welcome/" not in response.text
    assert mailoutbox[0].to == [INVITED["email"]]
    assert f"https://essays.example{link_in(mailoutbox[0].body)}" in mailoutbox[0].body


def test_if_the_email_fails_the_link_is_shown(admin_client, email, monkeypatch):
    def refuse(*arguments):
        raise smtplib.SMTPAuthenticationError(535, "no")

    monkeypatch.setattr(staff, "send_mail", refuse)
    page = admin_client.post(reverse("teachers"), INVITED).text
    assert "could not be sent" in page
    assert Client().get(link_in(page)).status_code == 200


@pytest.mark.parametrize("clash", [{"username": "OWNER"}, {"email": "O@school.example"}])
def test_a_login_points_to_one_person(admin_client, teacher, clash):
    User.objects.filter(pk=teacher.pk).update(email="o@school.example")
    assert "already uses" in admin_client.post(reverse("teachers"), {**INVITED, **clash}).text


def test_a_reset_replaces_earlier_links_and_ends_sessions(admin_client, owner_client, teacher):
    url = reverse("teacher-reset", args=[teacher.pk])
    first, second = link_in(admin_client.post(url).text), link_in(admin_client.post(url).text)
    assert Client().get(first).status_code == 404
    assert owner_client.get(reverse("account")).status_code == 200
    Client().post(second, NEW)
    assert owner_client.get(reverse("account")).status_code == 302


def test_a_link_expires(client, teacher):
    path = links.password_path(user=teacher)
    Link.objects.update(expires_at=timezone.now())
    assert client.get(path).status_code == 404


def test_deactivating_shuts_every_door_until_reactivated(admin_client, owner_client, teacher):
    token, path = create_token(user=teacher, name="script"), links.password_path(user=teacher)
    make(admin_client, teacher, "deactivated")
    assert owner_client.get(reverse("account")).status_code == 302
    assert user_for_token(token) is None
    assert Client().get(path).status_code == 404
    make(admin_client, teacher, "active")
    assert Client().login(username="owner", password=PASSWORD)


@pytest.mark.parametrize("only_suspended", [False, True])
def test_reactivating_revives_no_old_session_or_token(
    admin_client, owner_client, teacher, only_suspended
):
    token = create_token(user=teacher, name="script")
    if only_suspended:
        User.objects.filter(pk=teacher.pk).update(is_active=False)
    else:
        make(admin_client, teacher, "deactivated")
    make(admin_client, teacher, "active")
    assert owner_client.get(reverse("account")).status_code == 302
    assert user_for_token(token) is None


@pytest.mark.parametrize("what", ["teacher", "deactivated"])
def test_the_last_admin_who_can_sign_in_stays(admin_client, admin, teacher, what):
    User.objects.create_user("invited", role=Role.ADMIN)
    make(admin_client, admin, what)
    admin.refresh_from_db()
    assert admin.is_admin and admin.is_active

    make(admin_client, teacher, "admin")
    assert make(admin_client, admin, what).url == "/"
    admin.refresh_from_db()
    assert not (admin.is_admin and admin.is_active)


def test_only_a_deactivated_teachers_classes_are_handed_over(admin_client, teacher, classroom):
    colleague, url = make_user("colleague"), reverse("teacher-hand-over", args=[teacher.pk])
    admin_client.post(url, {"colleague": colleague.pk})
    assert not colleague.classrooms.exists()
    make(admin_client, teacher, "deactivated")
    admin_client.post(url, {"colleague": colleague.pk})
    assert list(colleague.classrooms.all()) == [classroom]


def test_the_command_lets_a_locked_out_admin_back_in(client, admin, capsys, monkeypatch):
    monkeypatch.setattr(reset_link, "migrate", lambda: None)
    with pytest.raises(Refused, match="The admins are: admin"):
        reset_link.main(["root"])
    assert reset_link.main(["ADMIN"]) == 0
    client.post(link_in(capsys.readouterr().out), NEW)
    assert get_user(client) == admin
