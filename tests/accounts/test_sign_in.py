from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from accounts import codes, throttle
from accounts.models import Attempt, Student
from tests.making import PASSWORD, make_user, student_user

pytestmark = pytest.mark.services


def with_password(client, username="owner", password=PASSWORD, **more):
    return client.post(reverse("sign-in"), {"username": username, "password": password, **more})


def with_code(client, code):
    return client.post(reverse("student-sign-in"), {"code": code})


@pytest.mark.parametrize("login", ["owner", " OWNER ", "Owner@School.example"])
def test_a_teacher_signs_in_by_username_or_email_in_any_case(client, teacher, login):
    teacher.email = "owner@school.example"
    teacher.save()
    assert with_password(client, login).url == "/"
    assert get_user(client) == teacher


def test_a_wrong_password_an_unknown_name_and_a_closed_account_read_alike(
    client, teacher, outsider
):
    outsider.is_active = False
    outsider.save()
    for login, password in (("owner", "wrong"), ("nobody", PASSWORD), ("outsider", PASSWORD)):
        assert "don’t match an active account" in with_password(client, login, password).text
        assert get_user(client).is_anonymous


def test_case_is_ignored_beyond_ascii(client, db):
    make_user("Émile")
    assert with_password(client, "émile").status_code == 302


def test_a_student_has_no_password(client, students):
    user = student_user(students[0])
    assert with_password(client, user.username, user.password).status_code == 200
    assert get_user(client).is_anonymous


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/classes/?a=1", "/classes/?a=1"),
        ("https://elsewhere.example/", "/"),
        ("//elsewhere.example/", "/"),
        ("/\\elsewhere.example/", "/"),
        ("javascript:void(0)", "/"),
        ("/a\nb", "/a%0Ab"),
        ("classes", "/"),
    ],
)
def test_next_stays_on_this_site(client, teacher, wanted, reached):
    assert with_password(client, next=wanted).url == reached


def test_signing_out_takes_a_post(owner_client):
    assert owner_client.get(reverse("sign-out")).status_code == 405
    assert owner_client.post(reverse("sign-out")).url == reverse("sign-in")
    assert get_user(owner_client).is_anonymous


def test_a_code_signs_a_student_in_until_the_browser_closes(client, students):
    code = codes.issue_code(student=students[1])
    with_code(client, f" {code.lower().replace('-', ' ')} ")
    assert get_user(client).enrolments.get() == students[1]
    assert client.session.get_expire_at_browser_close()


def test_look_alikes_and_phone_punctuation_are_forgiven():
    assert codes.normalised("oOiI–lLzs—buＸ9") == "001111258VX9"


@given(st.text(codes.ALPHABET))
def test_no_symbol_of_a_code_is_read_as_another(code):
    assert codes.normalised(code.lower()) == code


def test_a_code_is_stored_hashed_and_outlives_the_secret_key(students, settings):
    code = codes.issue_code(student=students[0])
    assert codes.normalised(code) not in str(list(Student.objects.values()))
    settings.SECRET_KEY = "another server’s key"
    assert codes.student_for(code) == students[0]


def test_a_new_code_ends_the_old_one_and_its_sessions(client, students):
    old = codes.issue_code(student=students[0])
    with_code(client, old)
    new = codes.issue_code(student=students[0])
    assert client.get(reverse("my-work")).status_code == 302
    assert "didn’t work" in with_code(client, old).text
    assert with_code(client, new).status_code == 302


def test_one_child_who_keeps_mistyping_stops_only_themselves(client, students, monkeypatch):
    monkeypatch.setattr(throttle, "CODES_FROM_ADDRESS", throttle.Limit("address", 15, 5))
    code = codes.issue_code(student=students[0])
    statuses = [with_code(client, f"{n:012}").status_code for n in range(25)]
    assert statuses == [200] * 10 + [429] * 15
    assert with_code(client, code).status_code == 429
    assert with_code(Client(), codes.issue_code(student=students[1])).status_code == 302

    Attempt.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert with_code(client, code).status_code == 302
    assert not Attempt.objects.exists()


def test_computers_last_used_by_one_person_do_not_share_their_tries(teacher, students):
    lab = [Client(), Client()]
    for computer in lab:
        with_password(computer)
        computer.post(reverse("sign-out"))
    for n in range(11):
        with_code(lab[0], f"{n:012}")
    assert with_code(lab[1], codes.issue_code(student=students[0])).status_code == 302


def test_a_code_of_the_wrong_length_is_explained_and_costs_no_try(client, db):
    assert "You typed 5" in with_code(client, "CDF-GH").text
    assert not Attempt.objects.exists()


def test_guessing_from_fresh_browsers_stops_but_known_ones_get_in(client, students, monkeypatch):
    monkeypatch.setattr(throttle, "CODES_FROM_ADDRESS", throttle.Limit("address", 4, 5))
    code = codes.issue_code(student=students[0])
    with_code(client, code)
    client.post(reverse("sign-out"))
    statuses = [with_code(Client(), f"{n:012}").status_code for n in range(6)]
    assert statuses == [200] * 4 + [429] * 2
    assert with_code(client, code).status_code == 302
    assert with_code(Client(REMOTE_ADDR="192.0.2.7"), code).status_code == 302


def test_password_guesses_are_limited_by_account_but_not_at_its_own_browser(
    client, teacher, outsider, students
):
    with_password(client)
    client.post(reverse("sign-out"))
    with_code(client, codes.issue_code(student=students[0]))  # it is a classroom's computer
    client.post(reverse("sign-out"))
    for n in range(10):
        with_password(Client(REMOTE_ADDR=f"192.0.2.{n}"), "OWNER", "wrong")
    assert with_password(Client()).status_code == 429
    assert with_password(Client(), "outsider").status_code == 302
    assert with_password(client).status_code == 302


def test_having_signed_in_as_someone_else_buys_no_more_guesses(client, teacher, outsider):
    with_password(client, "outsider")
    for _ in range(10):
        with_password(Client(), "owner", "wrong")
    assert with_password(client).status_code == 429


def test_one_ipv6_network_cannot_try_a_password_on_every_account(db, monkeypatch):
    monkeypatch.setattr(throttle, "PASSWORDS_FROM_ADDRESS", throttle.Limit("address", 3, 5))
    tries = [with_password(Client(REMOTE_ADDR=f"2001:db8::{n}"), f"user{n}") for n in range(4)]
    assert [response.status_code for response in tries] == [200, 200, 200, 429]
