import html
import io
import re

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from accounts.classes import add_students, create_class
from accounts.codes import student_for
from accounts.errors import Refused
from accounts.forms.classes import MAX_ROSTER_BYTES
from accounts.models import Classroom
from documents.tables.rosters import RosterEntry

pytestmark = pytest.mark.services

CODE = r'class="code">([\w-]+)<'


def names(classroom):
    return sorted(student.name for student in classroom.students.all())


def shown(page):
    found = re.search(r'name="shown" value="([^"]*)"', page.text)
    return found and html.unescape(found[1])


def confirmed(client, url, fields, **options):
    """Sends a list, and then agrees to how it was understood."""
    page = client.post(url, fields)
    if not shown(page):
        return page
    return client.post(url, {**fields, "file": "", "shown": shown(page)}, **options)


def send_list(client, classroom, name, data):
    file = SimpleUploadedFile(name, data)
    return confirmed(client, reverse("roster", args=[classroom.pk]), {"names": "", "file": file})


def test_a_class_is_made_from_pasted_names(owner_client, teacher):
    pasted = "1. Rivera, Ana\r\n\r\n2. Zoë Ng zoe@school.example\r\n"
    response = confirmed(owner_client, reverse("class-new"), {"name": "9A", "names": pasted})
    classroom = teacher.classrooms.get()
    assert response.url == reverse("class", args=[classroom.pk])
    assert list(classroom.students.values_list("name", "email")) == [
        ("Ana Rivera", ""),
        ("Zoë Ng", "zoe@school.example"),
    ]


def test_nobody_is_added_until_the_list_has_been_seen_as_it_stands(owner_client, classroom):
    url = reverse("roster", args=[classroom.pk])
    first = owner_client.post(url, {"names": "Kim Park, 8B"})
    assert '<th scope="row">Kim Park</th>' in first.text
    edited = owner_client.post(url, {"names": "Kim Parker", "shown": shown(first)})
    assert classroom.students.count() == 3
    owner_client.post(url, {"names": "Kim Parker", "shown": shown(edited)})
    assert names(classroom)[3:] == ["Kim Parker"]


def test_names_sort_without_regard_to_accents_or_case_even_after_a_change(teacher):
    listed = ["Ana Maria", "Anabel", "de Souza", "Élodie", "Eva", "Student 9", "Student 10", "Zoe"]
    classroom = create_class(teacher=teacher, name="A", roster=[*map(RosterEntry, listed[::-1])])
    assert [student.name for student in classroom.students.all()] == listed
    last = classroom.students.last()
    last.name = "Ábel"
    last.save(update_fields=["name"])
    assert classroom.students.first() == last


def test_a_name_pasted_twice_is_two_students_and_the_teacher_is_told(owner_client, classroom):
    for _ in range(2):
        url, pasted = reverse("roster", args=[classroom.pk]), "Sam Lee\nJo Fox\nSam Lee"
        page = confirmed(owner_client, url, {"names": pasted}, follow=True).text
        assert "More than one student is called Sam Lee." in page
        assert names(classroom)[3:] == ["Jo Fox", "Sam Lee", "Sam Lee"]


def test_a_file_adds_new_students_and_fills_in_known_ones(owner_client, classroom):
    export = "Student,ID,SIS User ID,Section\nPoints Possible,,,\n"
    export += '"Zhang, Chloe",71,s1,B\n"Adams, Dev",72,s2,B\n"Adams, Dev",72,s2,C\n'
    send_list(owner_client, classroom, "grades.csv", export.encode("utf-16"))
    assert names(classroom) == ["Ana Rivera", "Ben O'Neil", "Chloé Zhang", "Dev Adams"]
    assert classroom.students.get(canvas_id="71").name == "Chloé Zhang"


def test_a_spreadsheet_is_read(owner_client, classroom):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Last name", "First name"])
    book.active.append(["Adams", "Dev"])
    book.save(data)
    send_list(owner_client, classroom, "list.xlsx", data.getvalue())
    assert "Dev Adams" in names(classroom)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"%PDF-1.4 and so on", "not a table"),
        (b"Name\n" + b"x" * MAX_ROSTER_BYTES, "up to 2 MB"),
        (b"Name\nDev Adams\n" + b"x" * 201, "at most 200"),
    ],
    ids=["empty", "pdf", "large", "long-name"],
)
def test_a_bad_list_names_its_fault_and_adds_nobody(owner_client, classroom, data, message):
    assert message in send_list(owner_client, classroom, "list.csv", data).text
    assert classroom.students.count() == 3


@pytest.mark.parametrize(
    "roster",
    [
        [RosterEntry("Sam Lee"), RosterEntry("Sam Lee")],
        [RosterEntry("Sam Lee", "a@s.example"), RosterEntry("Sam Lee", "b@s.example")],
        [RosterEntry("Sam Lee"), RosterEntry("Sam Lee", canvas_id="7")],
        [RosterEntry("Kim Lee"), RosterEntry("Lee Kim")],
        [RosterEntry("Al Fox", "home@s.example"), RosterEntry("Jo Fox", "home@s.example")],
        [RosterEntry("李明"), RosterEntry("李华")],
    ],
)
def test_two_students_stay_two_however_often_their_list_is_imported(teacher, roster):
    classroom = create_class(teacher=teacher, name="9A", roster=roster)
    before = list(classroom.students.values())
    assert add_students(classroom=classroom, roster=roster[::-1]) == []
    assert len(before) == 2
    assert list(classroom.students.values()) == before


def test_an_id_outweighs_a_name(teacher):
    roster = [RosterEntry("Sam Lee", sis_id="1"), RosterEntry("jo@s.example", "jo@s.example")]
    classroom = create_class(teacher=teacher, name="9A", roster=roster)
    later = [
        RosterEntry("Sam Lee", sis_id="2"),
        RosterEntry("Samuel Lee", sis_id="1"),
        RosterEntry("Jo Fox", "JO@s.example"),
    ]
    assert [new.sis_id for new in add_students(classroom=classroom, roster=later)] == ["2"]
    assert names(classroom) == ["Jo Fox", "Sam Lee", "Sam Lee"]


def test_a_refused_list_leaves_no_class(teacher):
    with pytest.raises(Refused, match="2,000"):
        create_class(teacher=teacher, name="All", roster=[RosterEntry("Sam Lee")] * 2001)
    assert not Classroom.objects.exists()


def test_a_namesake_can_be_added_alone(owner_client, classroom):
    owner_client.post(reverse("student-new", args=[classroom.pk]), {"name": "Ana Rivera"})
    assert names(classroom).count("Ana Rivera") == 2


def test_a_class_is_renamed_archived_and_brought_back(owner_client, classroom):
    owner_client.post(reverse("class-settings", args=[classroom.pk]), {"name": "8C"})
    for answer, archived in (("yes", True), ("no", False)):
        owner_client.post(reverse("class-archive", args=[classroom.pk]), {"archived": answer})
        assert Classroom.objects.values_list("name", "archived").get() == ("8C", archived)


def test_co_teachers_come_and_go_but_one_stays(owner_client, classroom, teacher, outsider):
    leave = reverse("co-teacher-remove", args=[classroom.pk, teacher.pk])
    assert "needs a teacher" in owner_client.post(leave, follow=True).text
    owner_client.post(reverse("co-teacher-add", args=[classroom.pk]), {"colleague": outsider.pk})
    assert owner_client.post(leave).url == reverse("classes")
    assert list(classroom.teachers.all()) == [outsider]


@pytest.mark.parametrize(
    ("host", "public", "warned"),
    [
        ("127.0.0.1:8000", "", True),
        ("localhost", "", True),
        ("[::1]:8000", "", True),
        ("192.0.2.9:8000", "", False),
        ("localhost", "https://essays.example", False),
        ("192.0.2.9", "http://localhost:8000", True),
    ],
)
def test_the_warning_comes_before_codes_are_made(
    owner_client, classroom, settings, host, public, warned
):
    settings.ALLOWED_HOSTS, settings.PUBLIC_URL = ["*"], public
    page = owner_client.get(reverse("class-codes", args=[classroom.pk]), headers={"host": host})
    assert ("Students cannot reach" in page.text) == warned
    assert not classroom.students.exclude(code_digest=None).exists()


def test_the_sheet_covers_who_was_asked_for_and_a_reload_spoils_nothing(owner_client, classroom):
    url = reverse("class-codes", args=[classroom.pk])

    def make(whom):
        sent = {"for": whom, "state": owner_client.get(url).context["state"]}
        return sent, re.findall(CODE, owner_client.post(url, sent).text)

    _, first = make("new")
    classroom.students.create(name="Dev Adams")
    assert len(make("new")[1]) == 1
    assert [student_for(code).name for code in first] == names(classroom)[:3]

    sent, second = make("all")
    assert owner_client.post(url, sent).status_code == 302
    assert not any(map(student_for, first))
    assert [student_for(code).name for code in second] == names(classroom)


@pytest.mark.parametrize("route", ["roster", "class-codes", "class-settings"])
def test_queries_do_not_grow_with_the_class(
    owner_client, classroom, route, django_assert_max_num_queries
):
    add_students(classroom=classroom, roster=[RosterEntry(f"Pupil {n}") for n in range(40)])
    with django_assert_max_num_queries(8):
        assert owner_client.get(reverse(route, args=[classroom.pk])).status_code == 200
