"""The home page, the marking queue and the class grid."""

import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from grading.feedback.content import Edits
from grading.models import Job, Release, Review, Upload, UploadItem
from grading.queue import claiming
from grading.review import services as reviews
from grading.submissions.services import Work, hand_in
from mlcore.findings import Flag
from tests.making import confirm, make_assessed, make_assignment, make_class, student_user

pytestmark = pytest.mark.services


def test_a_new_teacher_gets_the_guide_and_a_student_their_work(owner_client, students):
    assert "Write a prompt" in owner_client.get("/").text
    owner_client.force_login(student_user(students[0]))
    assert owner_client.get("/").url == reverse("my-work")


def test_home_counts_what_needs_attention(owner_client, teacher, outsider):
    assignment = make_assignment(make_class(teacher, names="ABCDEFG"))
    plain, flagged, confirmed, released, changed, failed, waiting = (
        assignment.classroom.students.all()
    )
    make_assessed(assignment, plain)
    make_assessed(assignment, plain)
    make_assessed(assignment, None)
    make_assessed(assignment, flagged, flags=(Flag("repetition", "Twice."),))
    confirm(make_assessed(assignment, confirmed))
    for student in (released, changed):
        essay = make_assessed(assignment, student)
        confirm(essay)
        reviews.release(submission=essay, by=teacher)
    reviews.save_edits(submission=essay, by=teacher, edits=Edits(comment="One more thing"))
    hand_in(assignment=assignment, student=failed, work=Work("Words."))
    claiming.fail(Job.objects.filter(kind="assess"), "It broke.")
    hand_in(assignment=assignment, student=waiting, work=Work("Words."))
    upload = Upload.objects.create(assignment=assignment, by=teacher)
    upload.items.create(name="who.txt", outcome=UploadItem.Outcome.UNMATCHED)
    theirs = make_assignment(make_class(outsider))
    make_assessed(theirs, theirs.classroom.students.first())

    page = owner_client.get("/")
    assert page.context["totals"] == {
        "to_review": 2,
        "flagged": 1,
        "failed": 1,
        "unsettled": 1,
        "to_release": 2,
    }
    assert "1 being graded" in page.text and "3 of 7 confirmed" in page.text


def test_an_archived_class_leaves_home_and_the_queue(owner_client, submission, classroom):
    assert owner_client.get(reverse("marking-queue")).url.startswith(
        reverse("review", args=[submission.pk])
    )
    classroom.archived = True
    classroom.save()
    assert owner_client.get("/").context["tallies"] == []
    assert owner_client.get(reverse("marking-queue")).url == "/"


def test_the_grid_shows_confirmed_scores_and_never_a_suggestion(owner_client, assignment, students):
    confirm(make_assessed(assignment, students[0]), 0)
    make_assessed(assignment, students[1])
    later = make_assignment(assignment.classroom)
    later.excusals.create(student=students[2])

    grid = owner_client.get(reverse("class", args=[assignment.classroom_id])).context["grid"]
    assert [[(cell.label, cell.total) for cell in cells] for _, cells in grid] == [
        [("Missing", ""), ("Confirmed", "0 of 4")],
        [("Missing", ""), ("To review", "")],
        [("Excused", ""), ("Missing", "")],
    ]


@pytest.mark.parametrize("route", ["home", "class", "assignment", "accept", "history", "review"])
def test_queries_do_not_grow_with_the_class(owner_client, assignment, submission, teacher, route):
    ids = {"home": [], "class": [assignment.classroom_id], "review": [submission.pk]}
    url = reverse(route, args=ids.get(route, [assignment.pk]))

    def queries_after_adding(count):
        for number in range(count):
            student = assignment.classroom.students.create(name=f"Pupil {count} {number}")
            essay = make_assessed(assignment, student)
            if number % 2:
                confirm(essay)
                reviews.release(submission=essay, by=teacher)
        owner_client.get(url)
        with CaptureQueriesContext(connection) as queries:
            assert owner_client.get(url).status_code == 200
        return len(queries)

    assert queries_after_adding(2) == queries_after_adding(4)


def test_home_shows_a_draft_that_follows_a_release_until_it_is_opened(owner_client, submission):
    assignment = submission.assignment
    confirm(submission)
    reviews.release(submission=submission, by=assignment.teacher)
    revised = make_assessed(assignment, submission.student, "A better essay.", by_student=True)
    assert "1 with a newer draft" in owner_client.get("/").text
    owner_client.get(reverse("review", args=[revised.pk]))
    assert "You are up to date" in owner_client.get("/").text


def test_a_long_grid_is_shown_a_page_of_students_at_a_time(owner_client, assignment, monkeypatch):
    monkeypatch.setattr("grading.overview.views.classroom.ROWS_A_PAGE", 2)
    students = list(assignment.classroom.students.all())
    confirm(make_assessed(assignment, students[2]), 3)
    url = reverse("class", args=[assignment.classroom_id])
    assert 'href="?rows=2#grid"' in owner_client.get(url).text
    [(student, [cell]), *_] = owner_client.get(f"{url}?rows=2").context["grid"]
    assert (student, cell.total) == (students[2], "3 of 4")


def test_each_count_is_the_length_of_the_list_that_it_opens(owner_client, teacher):
    assignment = make_assignment(make_class(teacher, names="ABCDEFG"))
    flags = (Flag("repetition", "Twice."),)
    essays = [
        make_assessed(assignment, s, flags=flags) for s in assignment.classroom.students.all()
    ]
    _, ready, rescored, seen, unseen, reopened, _ = essays
    for essay in essays[1:6]:
        confirm(essay)
    for essay in (seen, unseen, reopened):
        reviews.release(submission=essay, by=teacher)
    pending = Edits(pending_scores={assignment.version.rubric[0].key: 1})
    reviews.save_edits(submission=rescored, by=teacher, edits=pending)
    opened, _ = (make_assessed(assignment, e.student, "A new draft.") for e in (seen, unseen))
    owner_client.get(reverse("review", args=[opened.pk]))
    Review.objects.filter(submission=reopened).update(confirmed_at=None)  # as by a new criterion
    claiming.enqueue("assess", reopened.pk, assignment=assignment)

    links = re.findall(r'href="([^"]+\?[^"]+)">(\d+) ([^<]+)<', owner_client.get("/").text)
    said = {label: int(count) for _, count, label in links}
    listed = {label: len(owner_client.get(unescape(to)).context["rows"]) for to, _, label in links}
    expected = {"flagged": 3, "being graded": 1, "to review": 2, "to release": 2}
    assert said == listed == expected | {"with a newer draft to see": 1}

    table = owner_client.get(reverse("assignment", args=[assignment.pk]))
    assert "Release all confirmed (1)" in table.text and "1 confirmed essay is not" in table.text
    release_all = reverse("release-all", args=[assignment.pk])
    done = owner_client.post(release_all, {"offers": table.context["offers"]}, follow=True)
    assert "Released 1 essay." in done.text and Release.objects.filter(submission=ready).exists()
