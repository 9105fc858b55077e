import pytest
import requests
from django.contrib.auth import get_user
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.urls import reverse

from accounts.codes import issue_code
from accounts.errors import Refused
from accounts.models import Classroom, Identity, Student, User
from accounts.sso.admission import identify
from accounts.sso.provider import GOOGLE, Provider, provider_from
from tests.making import make_class

TENANT = "11111111-2222-3333-4444-555555555555"
ENTRA = f"https://login.microsoftonline.com/{TENANT}/v2.0"


def callback_for(client, sso, subject, **claims):
    """Signs in at the provider, and returns the address that it sends the browser back to."""
    claims = {"email": f"{subject}@school.example", "email_verified": True, **claims}
    requests.put(f"{sso.issuer}/users/{subject}", json=claims).raise_for_status()
    there = client.get(reverse("sso"), {"next": "/my/"}).url
    assert "code_challenge=" in there and "nonce=" in there
    return requests.post(there, {"sub": subject}, allow_redirects=False).headers["Location"]


def sign_in(sso, subject, **claims):
    client = Client()
    return client.get(callback_for(client, sso, subject, **claims))


def test_only_invited_teachers_and_rostered_students_get_in(sso, teacher, students):
    User.objects.filter(pk=teacher.pk).update(email="Tess@school.example")
    Student.objects.filter(pk=students[0].pk).update(email="ana@school.example")
    assert get_user(sign_in(sso, "tess").client) == teacher
    page = sign_in(sso, "ana")
    assert (page.url, get_user(page.client).enrolments.get()) == ("/my/", students[0])
    assert sign_in(sso, "ana", email="married@school.example").status_code == 302

    for subject, claims, cause in [
        ("stranger", {}, "doesn’t know this account"),
        ("other", {"email": "tess@school.example", "email_verified": False}, "not a verified"),
        ("other", {"email": "tess@notschool.example"}, "not a verified"),
        ("other", {"email": "tess@school.example"}, "a different account"),
        ("other", {"email": "ana@school.example"}, "doesn’t know this account"),
    ]:
        page = sign_in(sso, subject, **claims)
        assert (page.status_code, cause in page.text) == (403, True), cause
        assert get_user(page.client).is_anonymous
    assert Identity.objects.count() == 2

    Classroom.objects.update(archived=True)
    User.objects.filter(pk=teacher.pk).update(is_active=False)
    assert "any current class" in sign_in(sso, "ana").text
    assert "deactivated" in sign_in(sso, "tess").text


def test_a_verified_email_joins_a_students_classes_unless_the_names_differ(sso, teacher, students):
    twin, sibling, _ = make_class(teacher).students.all()
    Student.objects.filter(name="Ana Rivera").update(email="ana@school.example")
    Student.objects.filter(pk__in=[students[2].pk, sibling.pk]).update(email="two@school.example")
    assert set(get_user(sign_in(sso, "ana").client).enrolments.all()) == {students[0], twin}
    assert sign_in(sso, "two").status_code == 403


def test_a_code_connects_an_account_once_its_owner_agrees(sso, students):
    client = sign_in(sso, "ben", name="Ben O.").client
    code = {"code": issue_code(student=students[1]), "next": reverse("sso-connect")}
    assert "Ben O." in client.post(reverse("student-sign-in"), code, follow=True).text
    assert not Identity.objects.exists()
    client.post(reverse("sso-connect"))
    assert get_user(sign_in(sso, "ben").client) == students[1].user


def test_a_callback_works_once_and_only_in_its_own_browser(sso, client, teacher):
    User.objects.update(email="tess@school.example")
    url = callback_for(client, sso, "tess")
    assert "another browser" in Client().get(url).text
    assert client.get(url).status_code == 302
    assert "used up" in client.get(url).text
    assert "Not allowed" in client.get(url, {"error": "x", "error_description": "Not allowed"}).text


def test_google_needs_the_hosted_domain_and_microsoft_the_tenant():
    google = Provider(GOOGLE, "id", "secret", ("school.example",))
    entra = Provider(ENTRA, "id", "secret", ("school.example",), TENANT)
    personal = {"sub": "7", "email": "ana@school.example", "email_verified": True}
    assert identify(google, personal | {"hd": "school.example"})[1] == "ana@school.example"
    ours = personal | {"tid": TENANT, "oid": "8"}
    outsider, email = identify(entra, ours)
    assert (outsider.subject, email) == (f"{TENANT}:8", "")
    assert identify(entra, ours | {"xms_edov": True})[1] == "ana@school.example"
    for provider, claims in [
        (google, personal),
        (google, personal | {"hd": "other.example"}),
        (entra, ours | {"tid": "another"}),
    ]:
        with pytest.raises(Refused, match="not a verified account"):
            identify(provider, claims)


def test_settings_that_would_admit_everyone_are_refused(client, db):
    def read(**values):
        given = {"CLIENT_ID": "id", "CLIENT_SECRET": "secret", **values}
        return provider_from({f"SOURCEMARK_SSO_{name}": value for name, value in given.items()})

    assert read(ISSUER=ENTRA).tenant == TENANT
    assert read(ISSUER=GOOGLE, DOMAINS="@A.example, b.example").domains == (
        "a.example",
        "b.example",
    )
    for issuer, cause in [
        (GOOGLE, "DOMAINS"),
        (ENTRA.replace(TENANT, "common"), "own tenant"),
        ("http://sso.example", "must look like"),
    ]:
        with pytest.raises(ImproperlyConfigured, match=cause):
            read(ISSUER=issuer)
    assert provider_from({}) is None
    assert client.get(reverse("sso")).status_code == 404
