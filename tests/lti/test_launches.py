import time

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse

from accounts.identities import Outsider, connect
from accounts.models import Role, User
from assignments.prompts import create_prompt
from lti.models import Activity, Launch
from tests.lti.lms import CLIENT, LTI, ROLE, Person, key
from tests.making import PASSWORD, SPEC

ROLES = f"{LTI}/claim/roles"


def here(page):
    return page.request["PATH_INFO"]


def answer(page, **data):
    return page.client.post(here(page), data, follow=True)


def test_a_student_lands_on_their_task_and_nothing_of_the_launch_is_kept(activity, launch):
    page = launch("2")
    assert here(page) == reverse("my-assignment", args=[activity.assignment_id])
    assert "Ana Rivera" in page.text and "Should the beavers stay?" in page.text
    assert page.client.session.get_expire_at_browser_close()
    assert not Launch.objects.exists()


def test_each_bad_launch_is_refused_by_its_cause(activity, launch, lms):
    lms.people["9"] = Person("A Parent", "Mentor")
    school_wide = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"
    test_student = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
    for person, changes, cause in [
        ("2", {"iss": "https://other.example"}, "unknown platform"),
        ("2", {"aud": ["another-tool", CLIENT]}, "unknown platform"),
        ("2", {"exp": int(time.time()) - 5}, "has expired"),
        ("2", {"nonce": "madeup"}, "did not begin here"),
        ("2", {f"{LTI}/claim/deployment_id": "elsewhere"}, "another deployment, “elsewhere”"),
        ("2", {f"{LTI}/claim/version": "1.1"}, "cannot use"),
        ("2", {f"{LTI}/claim/context": None}, "cannot use"),
        ("2", {"sub": ""}, "cannot use"),
        ("2", {f"{LTI}/claim/resource_link": {"id": "unset"}}, "not ready"),
        ("2", {ROLES: [ROLE + "Learner", test_student]}, "Student View"),
        ("2", {ROLES: [ROLE + "Instructor"]}, "student’s account"),
        ("1", {ROLES: [ROLE + "Learner", school_wide]}, "teacher’s account"),
        ("9", {}, "you are neither"),
    ]:
        page = launch(person, changes)
        assert (page.status_code, cause in page.text) == (400, True), cause
        assert get_user(page.client).is_anonymous


@pytest.mark.services
def test_a_token_works_once_if_rightly_signed_and_in_the_browser_that_began_it(
    activity, token_for, client
):
    url = reverse("lti-launch")
    assert "wrongly signed" in client.post(url, token_for(client, "2", signer=key("other"))).text
    assert "no readable token" in client.post(url, {"id_token": "a.b", "state": "x"}).text
    posted = token_for(client, "2")
    assert "another browser" in Client().post(url, posted).text
    arrival = client.post(url, posted).url
    assert "used already" in client.post(url, posted).text
    assert Client().get(arrival).status_code == 400
    assert client.get(arrival).status_code == 302
    client.post(reverse("sign-out"))
    assert client.get(arrival).status_code == 400


def test_an_unknown_platform_is_called_by_nobody_and_stores_nothing(client, lms):
    for headers in ({}, {"Sec-Fetch-Dest": "iframe"}):
        page = client.get(
            reverse("lti-login"), {"iss": lms.url, "login_hint": "2"}, headers=headers
        )
        assert (page.status_code, "unknown platform" in page.text) == (400, True)
    assert not (lms.calls or Launch.objects.exists())


def test_a_first_launch_takes_over_no_account_by_email_and_makes_no_admin(launch, admin, lms):
    User.objects.update(email=lms.people["1"].email)
    administrator = "http://purl.imsglobal.org/vocab/lis/v2/system/person#Administrator"
    page = launch("1", {ROLES: [ROLE + "Instructor", administrator]}, link=None)
    assert get_user(answer(page, account="mine").client).is_anonymous
    made = get_user(answer(page, account="new").client)
    assert (made.name, made.role, made.email) == ("Tess Okoro", Role.TEACHER, "")
    assert made.classrooms.get().name == "Year 8 English"
    assert get_user(launch("1", link=None).client) == made


def test_an_admin_connects_by_signing_in_and_a_launch_gives_them_only_a_teachers_powers(
    launch, admin
):
    page = launch("1", link=None)
    password = {"username": "admin", "password": PASSWORD}
    page.client.post(reverse("sign-in"), password)
    answer(page, account="mine")
    client = launch("1", link=None).client
    assert get_user(client) == admin
    guarded = [reverse(name) for name in ("system", "account", "admin:index")]
    assert all(client.get(url).url.startswith(reverse("sign-in")) for url in guarded)
    client.post(reverse("sign-in"), password)
    assert all(client.get(url).status_code == 200 for url in guarded)


def test_over_https_the_state_cookie_survives_a_cross_site_post(client, platform):
    asked = {"iss": platform.issuer, "login_hint": "2"}
    [cookie] = client.get(reverse("lti-login"), asked, secure=True).cookies.values()
    assert (cookie["samesite"], cookie["secure"]) == ("None", True)


def test_a_disconnected_account_is_signed_out_and_starts_afresh(launch, tess, admin, client, lms):
    theirs = launch("1", link=None).client
    client.force_login(admin)
    client.post(reverse("teacher-disconnect", args=[tess.pk]), {"issuer": lms.issuer})
    assert get_user(theirs).is_anonymous
    assert "first visit" in launch("1").text


def test_a_deactivated_teacher_stays_out(launch, tess):
    User.objects.update(is_active=False)
    assert "deactivated" in launch("1").text


def test_a_co_teacher_joins_the_class_and_nobody_else_can_use_their_launch(
    activity, launch, lms, outsider, owner_client
):
    lms.people["5"] = Person("Sam", "Instructor")
    connect(user=outsider, outsider=Outsider(lms.issuer, "5"))
    assert here(launch("5")) == reverse("assignment", args=[activity.assignment_id])
    assert owner_client.get(here(launch("5", link=None))).status_code == 404


def test_a_link_made_without_choosing_asks_its_teacher_for_class_and_prompt(
    launch, tess, classroom
):
    prompt = create_prompt(owner=tess, spec=SPEC)
    assert "not ready" in launch("2").text
    page = answer(launch("1"), chosen=classroom.pk)
    assert "Who is who" in answer(page, prompt=prompt.pk, student_drafts=1).text
    assert Activity.objects.get(link_id="link-1").assignment.classroom == classroom


def test_choosing_twice_sets_one_assignment_and_repoints_the_link(activity, launch, lms):
    page = launch("1", link=None)
    for _ in range(2):
        reply = answer(page, prompt=activity.assignment.version.prompt_id, student_drafts=1)
    [item] = lms.from_tool(reply.context["launch"].reply, lms.issuer)[
        f"{LTI}-dl/claim/content_items"
    ]
    assert item["lineItem"]["scoreMaximum"] == 100
    newer, older = activity.course.classroom.assignments.all()
    assert here(launch("2", custom=item["custom"])) == reverse("my-assignment", args=[newer.pk])
    assert not Activity.objects.filter(assignment=older).exists()


def test_a_copied_course_gets_its_own_class_and_assignment_and_the_same_students(activity, launch):
    copied = {"course": "course-2", "link": "link-2", "custom": {"activity": activity.key.hex}}
    assert "not ready" in launch("2", **copied).text
    activity.course.classroom.students.filter(sis_id="S2").update(language_marks=False)
    launch("1", **copied)
    copy = Activity.objects.get(link_id="link-2").assignment
    assert copy.classroom.students.get(language_marks=False).name == "Ana Rivera"
    assert copy.version == activity.assignment.version
    assert copy.classroom != activity.assignment.classroom
    page = launch("2", **copied)
    assert here(page) == reverse("my-assignment", args=[copy.pk])
    assert len(page.client.get(reverse("my-work")).context["standings"]) == 2
