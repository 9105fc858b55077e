from django.contrib.auth import get_user
from django.urls import reverse

from accounts.codes import issue_code
from accounts.tokens import create_token
from grading.review.services import release
from sourcemark.web.admin_site import site
from tests.making import PASSWORD, confirm


def page_of(record):
    return reverse(
        f"admin:{record._meta.app_label}_{record._meta.model_name}_change", args=[record.pk]
    )


def test_the_only_way_in_is_our_own_sign_in(client, admin, teacher):
    response = client.post("/support/login/", {"username": "admin", "password": PASSWORD})
    assert response.url.startswith(reverse("sign-in"))
    assert get_user(client).is_anonymous

    teacher.is_staff = teacher.is_superuser = True
    teacher.save()
    client.force_login(teacher)
    assert client.get("/support/").status_code == 403


def test_every_kind_of_record_opens_and_shows_no_secret(client, admin, teacher, submission):
    confirm(submission)
    release(submission=submission, by=teacher)
    issue_code(student=submission.student)
    create_token(user=teacher, name="script")
    secrets = [teacher.password, teacher.tokens.get().digest, submission.student.code_digest]
    client.force_login(admin)
    for model in site._registry:
        listing = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        for url in [listing + "?q=a", listing, *map(page_of, model.objects.all())]:
            response = client.get(url)
            assert response.status_code == 200, url
            assert not any(secret in response.text for secret in secrets)


def test_support_makes_plain_edits_and_no_others(client, admin, submission):
    client.force_login(admin)
    assert client.post(page_of(submission.revision), {"text": "Changed"}).status_code == 403
    assert (
        client.post(page_of(admin).replace("change", "delete"), {"post": "yes"}).status_code == 403
    )
    client.post(page_of(admin), {"name": "Head", "role": "teacher"})
    admin.refresh_from_db()
    assert (admin.name, admin.is_admin, admin.is_active) == ("Head", True, True)
