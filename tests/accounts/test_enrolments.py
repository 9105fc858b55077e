import io
import zipfile

import pytest
from django.test import Client
from django.urls import reverse

from accounts.codes import issue_code, student_for
from accounts.enrolments import enrol, enrolments_of, join, person_of, separate
from accounts.errors import Refused
from accounts.identities import Outsider, connect, connect_student, user_for
from accounts.models import Identity, Student, User
from grading.intake.reassign import move_submission
from grading.models import Reply
from sourcemark.privacy.erasure import erase_enrolments
from sourcemark.privacy.export import export_student
from tests.making import make_assessed, make_assignment, make_class

ANA = Outsider("https://lms.example", "7")


def with_code(code):
    client = Client()
    client.post(reverse("student-sign-in"), {"code": code})
    return client


def opens(client, *assignments):
    return [client.get(reverse("my-task", args=[a.pk])).status_code == 200 for a in assignments]


@pytest.fixture
def history(outsider):
    """An assignment in a colleague's class."""
    return make_assignment(make_class(outsider, names=(), name="History"), student_drafts=1)


def test_one_code_opens_both_classes_and_work_lands_in_the_right_one(
    owner_client, students, assignment, history
):
    ana = with_code(issue_code(student=students[0]))
    add = {"to": history.classroom_id, "stay": ""}
    owner_client.post(reverse("student-move", args=[students[0].pk]), add)
    listed = ana.get(reverse("my-work")).text
    assert "History" in listed and "8B English" in listed and "Ana Rivera" in listed
    assert opens(ana, assignment, history) == [True, True]

    ana.post(reverse("my-writing", args=[history.pk]), {"text": "Beavers are good.", "used": 0})
    assert history.submissions.get().student == history.classroom.students.get()
    for again in (add, {"to": history.classroom_id}):
        page = owner_client.post(reverse("student-move", args=[students[0].pk]), again, follow=True)
        assert "in History already" in page.text


def test_namesakes_are_joined_only_by_their_teacher_and_keep_both_codes(
    owner_client, teacher, outsider, students
):
    twin, unseen = (make_class(one).students.first() for one in (teacher, outsider))
    codes = [issue_code(student=one) for one in (students[0], twin)]
    page = owner_client.get(reverse("student", args=[students[0].pk]))
    assert page.context["look_alikes"] == [twin]
    for other in (unseen, twin):
        owner_client.post(reverse("student-join", args=[students[0].pk]), {"other": other.pk})
    assert set(enrolments_of(students[0])) == {students[0], twin}
    assert {student_for(code).user for code in codes} == {students[0].user}

    owner_client.post(reverse("student-separate", args=[twin.pk]))
    assert list(enrolments_of(students[0])) == [students[0]]
    assert [student_for(code) for code in codes] == [students[0], None]


def test_a_code_gives_no_way_into_a_class_that_an_outside_identity_joined(
    students, assignment, history
):
    there = history.classroom.students.create(name="Ana")
    for student in (students[0], there):
        connect_student(student=student, outsider=ANA)
    assert opens(with_code(issue_code(student=there)), assignment, history) == [False, True]
    herself = Client()
    herself.force_login(user_for(ANA))
    assert opens(herself, assignment, history) == [True, True]


@pytest.mark.parametrize("ending", ["separated", "erased"])
def test_a_code_s_session_does_not_pass_to_another_class_when_its_own_goes(
    students, assignment, history, ending
):
    there = history.classroom.students.create(name="Ana")
    for student in (students[0], there):
        connect_student(student=student, outsider=ANA)
    holder = with_code(issue_code(student=there))
    if ending == "separated":
        separate(student=there)
        assert holder.get(reverse("my-work")).status_code == 302
    else:
        erase_enrolments([there])
    assert opens(holder, assignment, history) == [False, False]


def test_a_reply_is_exported_for_its_writer_though_the_essay_has_moved(students, assignment):
    ana, ben, _ = students
    essay = make_assessed(assignment, ana)
    Reply.objects.create(submission=essay, student=ana, key="k", text="Marmalade")
    move_submission(submission=essay, student=ben, by=assignment.teacher)
    for student in (ana, ben):
        export_student(student, exported := io.BytesIO())
        records = zipfile.ZipFile(exported).read("records.json")
        assert (b"Marmalade" in records) == (student == ana)


def test_different_people_cannot_be_made_one(students, teacher, history):
    ana, ben, _ = students
    there = history.classroom.students.create(name="Ana")
    connect_student(student=ana, outsider=ANA)
    connect_student(student=there, outsider=Outsider(ANA.issuer, "8"))
    with pytest.raises(Refused, match="twice"):
        connect_student(student=ben, outsider=ANA)
    with pytest.raises(Refused, match="different school account"):
        connect_student(student=there, outsider=ANA)
    with pytest.raises(Refused, match="teacher’s"):
        join(student=ben, person=teacher)
    with pytest.raises(Refused, match="someone else"):
        connect(user=teacher, outsider=ANA)
    assert user_for(Outsider("https://other.example", ANA.subject)) is None


def test_leaving_one_class_keeps_the_other(owner_client, students, history):
    connect_student(student=students[0], outsider=ANA)
    there = enrol(student=students[0], classroom=history.classroom)
    code = issue_code(student=there)
    owner_client.post(reverse("student-remove", args=[students[0].pk]))
    assert opens(with_code(code), history) == [True]

    erase_enrolments([enrol(student=there, classroom=students[1].classroom)])
    assert user_for(ANA) == person_of(there)


@pytest.mark.services
def test_export_and_erasure_cover_every_class_and_need_an_admin(
    owner_client, admin, students, history
):
    connect_student(student=students[0], outsider=ANA)
    make_assessed(history, enrol(student=students[0], classroom=history.classroom), "Otters.")
    export, erase = (reverse(f"student-{x}", args=[students[0].pk]) for x in ("export", "erase"))
    assert "only an admin" in owner_client.get(export, follow=True).text
    assert "only an admin" in owner_client.post(erase, {"sure": "on"}, follow=True).text

    owner_client.force_login(admin)
    with zipfile.ZipFile(io.BytesIO(owner_client.get(export).getvalue())) as archive:
        records = archive.read("records.json").decode()
    assert "Otters." in records and ANA.issuer in records
    owner_client.post(erase, {"sure": "on"})
    assert not Student.objects.filter(name="Ana Rivera").exists()
    assert not (Identity.objects.exists() or User.objects.filter(role="student").exists())
