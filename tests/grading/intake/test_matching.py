import pytest
from django.urls import reverse

from assignments.models import StoredFile
from grading.intake import matching
from grading.models import UploadItem
from tests.making import make_assignment, make_class
from tests.sending import counted, essay, outcomes, send, table

pytestmark = pytest.mark.services


@pytest.fixture
def no_roster(teacher):
    return make_assignment(make_class(teacher, names=()))


def test_an_email_tells_namesakes_apart_and_a_name_alone_is_never_guessed(assignment, classroom):
    twin = classroom.students.create(name="Ana Rivera", email="twin@school.example")
    rows = [["Ana Rivera", "TWIN@school.example", essay(1)], ["Ana Rivera", "", essay(2)]]
    upload = send(assignment, {"t.csv": table(["Name", "Email", "Essay"], *rows)})
    assert outcomes(upload) == ["added", "unmatched"]
    assert assignment.submissions.get().student == twin


NAMESAKES = {
    "canvas": [{"riveraana_1_101_a.txt": essay(1)}, {"riveraana_2_102_a.txt": essay(2)}],
    "forms": [
        {
            f"{n}.csv": table(
                ["Name", "Email", "Essay"], ["Ana Rivera", f"ar{n}@s.example", essay(n)]
            )
        }
        for n in (1, 2)
    ],
}


@pytest.mark.parametrize(("first", "second"), NAMESAKES.values(), ids=NAMESAKES)
def test_of_two_ids_under_one_name_neither_is_placed_unasked(assignment, students, first, second):
    send(assignment, {"Ana Rivera.txt": essay(0)})
    upload = send(assignment, first | second)
    assert matching.match_again(assignment=assignment) == 0
    assert outcomes(upload) == ["unmatched", "unmatched"]
    assert counted(assignment) == {"Ana Rivera": essay(0)}
    matching.settle(assignment=assignment, students={upload.items.first().pk: students[0]})
    assert matching.match_again(assignment=assignment) == 0
    assert counted(assignment) == {"Ana Rivera": essay(1)}
    assert bool(assignment.submissions.last().original) == ("1.csv" not in first)


@pytest.mark.parametrize(("first", "second"), NAMESAKES.values(), ids=NAMESAKES)
def test_a_later_namesake_is_no_second_draft(assignment, first, second):
    assert outcomes(send(assignment, first)) + outcomes(send(assignment, second)) == [
        "added",
        "unmatched",
    ]
    assert outcomes(send(make_assignment(assignment.classroom), second)) == ["unmatched"]


def test_one_students_name_with_anothers_address_is_asked_about(assignment, students):
    assignment.classroom.students.filter(pk=students[1].pk).update(email="ben@s.example")
    rows = table(["Name", "Email", "Essay"], ["Ana Rivera", "ben@s.example", essay(1)])
    assert outcomes(send(assignment, {"t.csv": rows})) == ["unmatched"]


def test_namesakes_are_told_apart_in_reports_and_lists(assignment, students, owner_client):
    twins = [assignment.classroom.students.create(name="Ana Rivera") for _ in range(2)]
    upload = send(assignment, {"riveraana_77_101_a.txt": essay(1)})
    matching.settle(assignment=assignment, students={upload.items.get().pk: twins[1]})
    assert "Ana Rivera (77)" in owner_client.get(reverse("upload-report", args=[upload.pk])).text
    page = owner_client.get(reverse("match", args=[assignment.pk])).text
    assert "<li>Ana Rivera (no. 1)</li><li>Ana Rivera (no. 2)</li>" in page


def test_a_school_number_finds_its_student(assignment, classroom):
    classroom.students.filter(name="Ben O'Neil").update(sis_id="0042")
    send(assignment, {"t.csv": table(["Student ID", "Essay"], ["0042", essay(1)])})
    assert counted(assignment) == {"Ben O'Neil": essay(1)}


def test_a_canvas_id_holds_for_the_class_and_a_moodle_id_for_the_assignment(assignment, students):
    names = ["benny_77_101_essay.txt", "Participant_5_assignsubmission_file/essay.txt"]
    upload = send(assignment, {name: essay(name) for name in names})
    chosen = dict(zip(upload.items.values_list("pk", flat=True), students, strict=False))
    assert matching.settle(assignment=assignment, students=chosen) == 2
    assert matching.settle(assignment=assignment, students=chosen) == 0

    again = {name: essay(f"{name} again") for name in names}
    assert outcomes(send(assignment, again)) == ["added", "added"]
    assert outcomes(send(make_assignment(assignment.classroom), again)) == ["added", "unmatched"]


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["Ana Rivera - Essay.txt", "Rivera, Ana - Notes.txt"], ["Ana Rivera"]),
        (["Ana Rivera_1_assignsubmission_file/a.txt", "Ana Rivera.txt"], ["Ana Rivera"]),
        ([f"Ana Rivera_{n}_assignsubmission_file/a.txt" for n in (1, 2)], ["Ana Rivera"] * 2),
        (["Participant_7_assignsubmission_file/a.txt"], ["Participant 7"]),
        (["1/essay.txt", "2/essay.txt"], ["essay", "essay"]),
    ],
)
def test_one_click_makes_a_student_for_each_writer(no_roster, owner_client, files, names):
    send(no_roster, {name: essay(n) for n, name in enumerate(files)})
    owner_client.post(reverse("match", args=[no_roster.pk]), {"create-all": ""})
    assert [student.name for student in no_roster.classroom.students.all()] == names
    assert no_roster.submissions.count() == len(files)


def test_students_made_from_ids_get_their_later_drafts(no_roster):
    send(no_roster, {"a.csv": table(["id", "essay"], [17, essay(1)], ["b-2", essay(2)])})
    assert matching.create_students(assignment=no_roster) == 2
    send(no_roster, {"b.csv": table(["id", "essay"], [17, essay(3)])})
    assert counted(no_roster) == {"Student 17": essay(3), "b-2": essay(2)}


def test_a_student_made_after_the_upload_can_still_be_wholly_erased(no_roster):
    files = {"Ana Rivera.txt": essay(1), "Ana Rivera - notes.txt": "", "._Ana Rivera.txt": "x"}
    for _ in range(2):
        send(no_roster, files)
    matching.create_students(assignment=no_roster)
    no_roster.classroom.students.get().delete()
    assert "rivera" not in str(list(UploadItem.objects.values())).lower()
    assert {item.name for item in UploadItem.objects.all()} == {"._….txt"}


def test_the_screen_settles_creates_and_deletes(assignment, students, owner_client):
    send(assignment, {"Chloé Zhang.txt": ""})
    upload = send(assignment, {f"{n}.txt": essay(f"<b>{n}") for n in range(4)})
    known, new, junk, later = (item.pk for item in upload.items.all())
    url = reverse("match", args=[assignment.pk])
    page = owner_client.get(url).text
    assert "4 essays need a student" in page
    assert "&lt;b&gt;2" in page
    assert owner_client.get(reverse("unmatched-file", args=[assignment.pk, junk])).text == essay(
        "<b>2"
    )

    choices = {known: students[0].pk, new: "new", junk: "discard", later: ""}
    posted = {f"student-{item}": choice for item, choice in choices.items()}
    response = owner_client.post(url, {**posted, f"name-{new}": " Dev  Patel "}, follow=True)
    assert counted(assignment) == {"Ana Rivera": essay("<b>0"), "Dev Patel": essay("<b>1")}
    assert [item.pk for item in matching.unsettled(assignment)] == [later]
    assert StoredFile.objects.count() == 3
    missing = [(s.name, s.sent_unreadable) for s in response.context["missing"]]
    assert missing == [("Ben O'Neil", False), ("Chloé Zhang", True)]


def test_another_class_is_out_of_reach(assignment, owner_client, outsider, students):
    theirs = make_assignment(make_class(outsider))
    mine, other = (send(a, {"1.txt": essay(1)}).items.get() for a in (assignment, theirs))
    url = reverse("match", args=[assignment.pk])
    owner_client.post(url, {f"student-{mine.pk}": theirs.classroom.students.first().pk})
    for choice in (students[0].pk, "new", "discard"):
        owner_client.post(url, {f"student-{other.pk}": choice})
    assert UploadItem.objects.filter(outcome="unmatched").count() == 2
    for route in (("unmatched-file", assignment.pk, other.pk), ("upload-report", other.upload_id)):
        assert owner_client.get(reverse(route[0], args=route[1:])).status_code == 404


def test_either_button_saves_all_that_was_chosen_in_matching(visit, assignment, students):
    files = ["riveraana_4821_101_a.txt", "riveraana_4821_102_b.txt", "one.txt", "two.txt"]
    items = send(assignment, {name: essay(name) for name in files}).items.order_by("name")
    one, first, second, two = items
    ticked = f"counts-{students[0].pk}"
    chosen = {ticked: second.submission_id, f"student-{one.pk}": students[1].pk}
    assert visit("match", assignment, writers="", **chosen).context["several"]  # still to answer
    [(_, counted_now)] = visit("match", assignment).context["several"]
    chosen = {ticked: first.submission_id, f"student-{two.pk}": students[2].pk}
    visit("match", assignment, **chosen, **{f"counted-{students[0].pk}": counted_now})
    expected = [essay(name) for name in (files[0], *files[2:])]
    assert counted(assignment) == dict(zip((s.name for s in students), expected, strict=True))


def test_a_stale_matching_page_leaves_a_newer_choice_of_draft(visit, assignment, students):
    files = ["riveraana_4821_101_a.txt", "riveraana_4821_102_b.txt", "one.txt"]
    one = send(assignment, {name: essay(name) for name in files}).items.get(name="one.txt")
    page, ana = visit("match", assignment), students[0].pk
    [(drafts, seen)] = page.context["several"]
    assert f'name="counted-{ana}" value="{seen}"' in page.text
    other, ticked = sorted(drafts, key=lambda draft: draft.counts)
    visit("submission-text", other, action="count", counted=seen)
    form = {f"counts-{ana}": ticked.pk, f"counted-{ana}": seen, f"student-{one.pk}": students[1].pk}
    assert "The draft that counts has changed" in visit("match", assignment, **form).text
    assert counted(assignment) == {students[0].name: other.text, students[1].name: essay("one.txt")}
