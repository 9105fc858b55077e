"""Walks every route as each kind of user. A route that states no rule fails."""

import re
from dataclasses import replace
from datetime import timedelta

import msgspec
import pytest
from django.core.cache import cache
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone
from PIL import Image

from accounts.models import Role
from accounts.tokens import create_token
from assignments.files import store_file
from assignments.models import Submission
from assignments.rubrics.criteria import CriterionSpec
from assignments.rubrics.saved import save_rubric
from assignments.rubrics.shipped import RUBRICS
from documents.pictures import Picture
from grading.feedback.content import Edits
from grading.intake.uploads import accept_upload
from grading.models import UploadItem
from grading.review import services as reviews
from grading.submissions.pages import store_pages
from lti.claims import Claims, Context
from lti.models import Platform
from mlcore.findings import Flag
from sourcemark.web import admin_site
from tests import making

pytestmark = pytest.mark.services

# These take no CSRF token. A signature, a nonce or a secret guards each instead.
POSTED_BY_AN_LMS = ("lti/login/", "lti/launch/", "lti/register/<slug:secret>/")
# The only routes open to strangers. Adding one is a decision, so it is made twice.
PUBLIC = {
    *("sign-in/", "code/", "sign-out/", "welcome/<slug:secret>/"),
    *("health/", "ready/", "api/v1/schema/", "api/v1/docs/"),
    *("sso/", "sso/callback/", "lti/jwks/", "lti/launches/<int:launch_id>/"),
    *("lti/reply/<slug:secret>/", *POSTED_BY_AN_LMS),
}
RULES = {
    "anyone": {"stranger", "student", "classmate", "outsider", "admin", "owner"},
    "users": {"student", "classmate", "outsider", "admin", "owner"},
    "students": {"student", "classmate"},
    "teachers": {"outsider", "admin", "owner"},
    "admins": {"admin"},
}
# Whose each thing in a route is. The student is Ana, and the class is the owner's.
OWNERS = {
    "classroom_id": {"owner"},
    "assignment_id": {"owner", "student", "classmate"},
    "student_id": {"owner"},
    "submission_id": {"owner", "student"},
    "upload_id": {"owner"},
    "item_id": {"owner"},
    "page_id": {"owner", "student"},
    "picture_key": {"owner", "admin", "student", "classmate"},
    "token_id": {"owner"},
    "prompt_id": {"owner", "admin"},
    "rubric_id": {"owner"},
    "teacher_id": {"owner", "admin"},
    "launch_id": {"owner"},
    "platform_id": {"admin"},
    "secret": RULES["anyone"],
}
ADMINS_TOO = {"students/<int:student_id>/export/", "students/<int:student_id>/erase/"}
WRITE = r'(INSERT INTO|UPDATE|DELETE FROM) "(?!accounts_apitoken" SET "last_used_at)'
ANAS_WORDS = "marmalade"
UNRELEASED = ("93.25", "71.75", "UNRELEASED COMMENT", "FLAG REASON")


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if not isinstance(pattern, URLResolver):
            yield route, pattern.callback
        elif pattern.app_name != admin_site.site.name:
            yield from routes(pattern.url_patterns, route)


def rule_of(view):
    return getattr(view, "access", None) or getattr(getattr(view, "cls", None), "access", None)


def allowed(route, view):
    people = set(RULES[rule_of(view)])
    for parameter in re.findall(r"<\w+:(\w+)>", route):
        people &= OWNERS[parameter]
    return people | ({"admin"} if route in ADMINS_TOO else set())


@pytest.fixture
def school(teacher, outsider, admin, classroom, students):
    """Ana's second draft is confirmed and not released."""
    spec = replace(making.SPEC, criteria=(CriterionSpec("Overall", 0, 100, step=0.25),))
    assignment = making.make_assignment(classroom, spec, student_drafts=5)
    for text in (making.ESSAY, f"{making.ESSAY} I like {ANAS_WORDS}."):
        flags = (Flag("repetition", "FLAG REASON"),)
        draft = making.make_assessed(assignment, students[0], text, 71.75, True, flags=flags)
    Submission.objects.update(original=store_file(name="a.txt", data=ANAS_WORDS.encode()))
    picture = Picture(Picture.of(Image.new("RGB", (1, 1))).data + ANAS_WORDS.encode(), 1, 1)
    store_pages(
        [picture],
        original=store_file(name="a.png", data=picture.data),
        name="a.png",
        read={"text": ""},
        submission=draft,
    )
    reviews.save_edits(submission=draft, by=teacher, edits=Edits(comment="UNRELEASED COMMENT"))
    making.confirm(draft, 93.25)
    upload = accept_upload(assignment=assignment, by=teacher, files=[("x.txt", b"By nobody.")])
    original = store_file(name="y.txt", data=b"Unmatched.")
    held = {"text": "Unmatched.", "filename": "y.txt", "heading": "", "ocr": False}
    item = upload.items.create(
        name="y.txt", outcome=UploadItem.Outcome.UNMATCHED, original=original, held=held
    )
    create_token(user=teacher, name="Spare")
    platform = Platform.objects.create(name="Moodle", issuer="https://lms.example")
    course = platform.courses.create(context_id="1", classroom=classroom)
    course.activities.create(assignment=assignment)
    choosing = Claims(sub="1", deployment="1", message="", roles=[], context=Context("1"))
    launch = platform.launches.create(
        teacher=teacher,
        stored_claims=msgspec.to_builtins(choosing),
        framed=False,
        expires_at=timezone.now() + timedelta(hours=1),
    )
    people = {
        "stranger": None,
        "student": making.student_user(students[0]),
        "classmate": making.student_user(students[1]),
        "outsider": outsider,
        "admin": admin,
        "owner": teacher,
    }
    dog = store_file(name="dog.jpg", data=b"A dog.")
    assignment.version.pictures.create(position=0, file=dog, key=dog.key, description="A dog")
    ids = {
        "classroom_id": classroom.pk,
        "assignment_id": assignment.pk,
        "student_id": students[0].pk,
        "submission_id": draft.pk,
        "upload_id": upload.pk,
        "item_id": item.pk,
        "page_id": draft.pages.get().pk,
        "picture_key": dog.key,
        "token_id": teacher.tokens.get().pk,
        "prompt_id": assignment.version.prompt_id,
        "rubric_id": save_rubric(owner=teacher, rubric=RUBRICS["short"]).pk,
        "teacher_id": teacher.pk,
        "launch_id": launch.pk,
        "platform_id": platform.pk,
        "secret": "not-a-real-link",
    }
    cache.clear()
    return people, lambda route: "/" + re.sub(r"<\w+:(\w+)>", lambda m: str(ids[m[1]]), route)


def client_for(user, **options):
    headers = {}
    if user and user.is_teacher:
        headers["Authorization"] = f"Bearer {create_token(user=user, name='Walk')}"
    client = Client(headers=headers, **options)
    if user:
        client.force_login(user)
    return client


def visit(client, method, url):
    """The response, its body and whether it wrote to the database. Any change is undone."""
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = client.generic(method, url)
        body = b"".join(response) if response.streaming else response.content
        transaction.set_rollback(True)
    wrote = any(re.match(WRITE, query["sql"]) for query in queries)
    return response, body.decode(errors="replace"), wrote


def refused(response):
    to_sign_in = response.get("Location", "").startswith(
        (reverse("sign-in"), reverse("student-sign-in"))
    )
    return response.status_code in (401, 403, 404) or to_sign_in


def test_every_route_states_a_rule():
    assert [route for route, view in routes() if rule_of(view) not in RULES] == []
    assert {route for route, view in routes() if rule_of(view) == "anyone"} == PUBLIC


@pytest.mark.parametrize("who", sorted(RULES["anyone"]))
def test_each_route_opens_to_its_own_people_alone(school, who):
    people, url_of = school
    client, wrong = client_for(people[who]), []
    for route, view in routes():
        if rule_of(view) == "anyone":
            continue
        methods = ["GET", "POST", *(["PUT", "PATCH", "DELETE"] if "api/" in route else [])]
        visits = [visit(client, method, url_of(route)) for method in methods]
        answers = [response for response, _, _ in visits if response.status_code != 405]
        if who in allowed(route, view):
            if all(map(refused, answers)):
                wrong.append(f"{route} is shut")
        elif not all(map(refused, answers)) or any(wrote for _, _, wrote in visits):
            wrong.append(f"{route} is open")
        if who not in ("owner", "student") and route not in ADMINS_TOO:
            wrong += [f"{route} shows the essay" for _, body, _ in visits if ANAS_WORDS in body]
        if who in ("student", "classmate"):
            shown = [secret for secret in UNRELEASED for _, body, _ in visits if secret in body]
            wrong += [f"{route} shows {secret}" for secret in shown]
    assert wrong == []


def test_the_score_reaches_its_student_on_release(school, teacher):
    """Shows that the walk would have seen a leak."""
    people, url_of = school
    reviews.release(submission=Submission.objects.last(), by=teacher)
    page = client_for(people["student"]).get(url_of("my/drafts/<int:submission_id>/")).text
    assert [secret for secret in UNRELEASED if secret in page] == ["93.25", "UNRELEASED COMMENT"]


def test_a_student_of_another_class_finds_nothing(school, outsider):
    _, url_of = school
    client = client_for(making.student_user(making.make_class(outsider).students.first()))
    for route, view in routes():
        if rule_of(view) == "students" and "<" in route:
            statuses = {client.generic(m, url_of(route)).status_code for m in ("GET", "POST")}
            assert statuses <= {404, 405}, route


def test_no_page_takes_a_post_without_a_csrf_token(school):
    people, url_of = school
    client = client_for(people["owner"], enforce_csrf_checks=True)
    for route, _ in routes():
        if route in POSTED_BY_AN_LMS:
            assert client.post(url_of(route)).status_code == 400, route
        elif not route.startswith("api/"):
            assert "has expired" in client.post(url_of(route)).text, route


def test_pages_have_a_strict_policy_and_uploads_are_attachments(school):
    people, url_of = school
    client = client_for(people["owner"])
    policy = client.get("/")["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    original = client.get(url_of("submissions/<int:submission_id>/original/"))
    assert original["Content-Disposition"].startswith("attachment")


def test_the_support_site_is_for_admins_alone(school):
    people, _ = school
    pages = [reverse("admin:index")]
    for model in admin_site.site._registry:
        pages.append(reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist"))
    for who, user in people.items():
        if user is None or user.role != Role.ADMIN:
            client = client_for(user)
            assert {client.get(page).status_code for page in pages} <= {302, 403}, who
