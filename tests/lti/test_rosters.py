import time

import pytest
from django.urls import reverse
from flask import redirect

from accounts.codes import issue_code, student_for
from accounts.models import Identity, Student
from lti import outgoing
from lti.models import Newcomer
from sourcemark.privacy.erasure import erase_student
from tests.lti.lms import Person
from tests.making import make_assessed
from tests.operations.tables import contents

EVERYONE = ["Ana Rivera", "Ben O'Neil", "Chloé Zhang"]


def listed(activity):
    return [student.name for student in activity.course.classroom.students.all()]


def refresh(client, activity):
    url = reverse("lti-roster-refresh", args=[activity.course.classroom_id])
    return client.post(url, follow=True)


@pytest.mark.parametrize("family", ["canvas", "moodle"])
def test_the_roster_comes_page_by_page_without_its_teacher(activity, lms):
    assert listed(activity) == EVERYONE
    assert lms.calls.count("members") == 2
    assert Student.objects.get(sis_id="S2").email == "ana@school.example"


@pytest.mark.services
def test_someone_who_leaves_keeps_their_work_and_finds_it_on_return(activity, lms, owner_client):
    ana = Student.objects.get(sis_id="S2")
    essay = make_assessed(activity.assignment, ana)
    activity.course.classroom.students.create(name="Visitor")
    lms.people["2"].status = "Inactive"
    del lms.people["3"]
    assert "2 students have left" in refresh(owner_client, activity).text
    assert listed(activity) == ["Chloé Zhang", "Visitor"]
    assert not Identity.objects.filter(subject="3").exists()

    lms.people["2"].status = "Active"
    lms.people["5"] = Person("Dev Patel")
    refresh(owner_client, activity)
    assert listed(activity) == ["Ana Rivera", "Chloé Zhang", "Dev Patel", "Visitor"]
    assert activity.course.classroom.students.get(submissions=essay) == ana


def test_a_list_that_cannot_be_read_whole_changes_nothing(activity, lms, owner_client, monkeypatch):
    monkeypatch.setattr(outgoing, "TIMEOUT_SECONDS", 1)
    other_server = lms.url.replace("127.0.0.1", "localhost")  # the same mock, by another name
    for fault, cause in [
        (503, "answered 503: Down for maintenance"),
        (lambda: {"people": []}, "not valid LTI"),
        (lambda: redirect(f"{lms.url}/keys"), "redirected"),
        (lambda: ({"members": []}, {"Link": f'<{other_server}/keys>; rel="next"'}), "registered"),
        (lambda: time.sleep(1.5) or "", "did not answer in time"),
    ]:
        lms.faults["members"], lms.calls = [None, fault], []
        assert cause in refresh(owner_client, activity).text
        assert listed(activity) == EVERYONE and "keys" not in lms.calls


@pytest.mark.parametrize("names", [("Ana Rivera", "Benji", "Chloé Zhang", "Chloé Zhang")])
def test_the_teacher_links_those_in_doubt_and_their_work_and_codes_stay(
    activity, launch, owner_client
):
    ana, benji, *_ = before = list(activity.course.classroom.students.all())
    code = issue_code(student=ana)
    assert "needs to confirm" in launch("2").text

    url = reverse("lti-roster", args=[activity.course.classroom_id])
    rows = owner_client.get(url).context["rows"]
    assert [suggested for _, suggested in rows] == [ana, None, None]
    first, second, third = (f"newcomer-{newcomer.pk}" for newcomer, _ in rows)
    page = owner_client.post(url, {first: ana.pk, second: ana.pk, third: ""}, follow=True)
    assert "Ben O&#x27;Neil was not linked" in page.text
    owner_client.post(url, {second: benji.pk, third: "new"})

    assert not Newcomer.objects.exists()
    assert activity.course.classroom.students.count() == len(before) + 1
    assert "Benji" in launch("3").text
    assert launch("2").context["user"] == student_for(code).user


def test_only_a_lasting_id_with_the_same_name_links_by_itself(activity, lms, launch, owner_client):
    students = activity.course.classroom.students
    students.create(name="Patel, Dev", sis_id="S5")
    students.create(name="Eve Stone", email="eve@school.example")
    students.create(name="Finn Hale", sis_id="S7")
    gus = students.create(name="Gus Webb", canvas_id="808")
    lms.people["5"] = Person("Dev Patel", sis_id="s5")
    lms.people["6"] = Person("Eve Stone", email="eve@school.example")
    lms.people["7"] = Person("Somebody Else", sis_id="S7")
    lms.people["8"] = Person("Gus Webb")
    refresh(owner_client, activity)
    assert [one.subject for one in Newcomer.objects.order_by("subject")] == ["6", "7", "8"]
    assert students.get(user__identities__subject="5").name == "Patel, Dev"
    launch("8", custom={"canvas_id": 808})
    assert students.get(user__identities__subject="8") == gus


@pytest.mark.parametrize("names", [("Ana Rivera",)])
def test_erasure_reaches_a_student_who_is_waiting_to_be_linked(activity):
    erase_student(student=Student.objects.get(name="Ana Rivera"))
    assert "Rivera" not in str(contents())
