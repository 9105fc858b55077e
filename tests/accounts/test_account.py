import re

from django.test import Client
from django.urls import reverse

from accounts.models import ApiToken
from accounts.tokens import create_token, user_for_token
from tests.making import PASSWORD

NEW = {"password": "otters hold hands", "again": "otters hold hands"}


def test_a_teacher_changes_their_name(owner_client, teacher):
    owner_client.post(reverse("account"), {"name": "Ms <b>Okafor</b>", "username": "owner"})
    assert "Ms &lt;b&gt;Okafor" in owner_client.get(reverse("account")).text


def test_a_new_password_needs_the_old_and_signs_out_other_browsers(owner_client, teacher):
    elsewhere, url = Client(), reverse("account-password")
    elsewhere.force_login(teacher)
    assert "not your present password" in owner_client.post(url, {**NEW, "present": "no"}).text
    owner_client.post(url, {**NEW, "present": PASSWORD})
    assert owner_client.get(reverse("account")).status_code == 200
    assert elsewhere.get(reverse("account")).status_code == 302
    assert Client().login(username="owner", password=NEW["password"])


def test_a_token_is_shown_once_noted_when_used_and_revoked(owner_client, teacher):
    page = owner_client.post(reverse("token-new"), {"purpose": "Gradebook"}).text
    token = re.search(r"smk_[\w-]+", page)[0]
    assert "smk_" not in owner_client.post(reverse("token-new"), {"purpose": "Gradebook"}).text
    assert token not in str(list(ApiToken.objects.values()))
    assert ApiToken.objects.get().last_used_at is None
    assert user_for_token(token) == teacher
    assert ApiToken.objects.get().last_used_at

    owner_client.post(reverse("token-revoke", args=[ApiToken.objects.get().pk]))
    assert user_for_token(token) is None


def test_a_colleagues_token_cannot_be_revoked(owner_client, outsider):
    token = create_token(user=outsider, name="Theirs")
    url = reverse("token-revoke", args=[outsider.tokens.get().pk])
    assert owner_client.post(url).status_code == 404
    assert user_for_token(token) == outsider
